package article

import (
	"html"
	"strings"
	"testing"
)

func TestLinksAndImagesKeepTheirAddresses(t *testing.T) {
	for written, want := range map[string]string{
		"/go?to=a/b:c,d&q=x+y%20z&t[]=1&k==": "https://gazette.example/go?to=a/b:c,d&q=x+y%20z&t[]=1&k==",
		"?sig=a%2fb%7E;x":                    "https://gazette.example/news/?sig=a%2fb%7E;x",
		"/100%":                              "https://gazette.example/100%",
		"/wiki/Go_(game)#a/b":                "https://gazette.example/wiki/Go_(game)#a/b",
		"/smile:)":                           "<https://gazette.example/smile:)>",
		"a b?c d":                            "https://gazette.example/news/a%20b?c%20d",
		`..\up?a\*|b`:                        `https://gazette.example/up?a\\*\|b`,
		"mailto:a+b@c.example?subject=1+1":   "mailto:a+b@c.example?subject=1+1",
		"tel:+47 555":                        "<tel:+47 555>",
		"https://marit:heron@b.example/":     "https://b.example/",
	} {
		link := strings.ReplaceAll(`<a href="@">link</a> <img alt=picture src="@">`, "@", html.EscapeString(written))
		for _, page := range []string{
			"<p>" + link,
			"<article>" + prose(8) + "<p>See the <b>" + link + "</b>, and mind the fog.</p></article>",
			"<table><tr><th>Where<tr><td>" + link,
		} {
			got := extract(t, page).Markdown()
			if !strings.Contains(got, "[link]("+want+")") || !strings.Contains(got, "![picture]("+want+")") {
				t.Errorf("%s should lead to %s, in:\n%s", written, want, got[max(0, len(got)-250):])
			}
		}
	}
}
