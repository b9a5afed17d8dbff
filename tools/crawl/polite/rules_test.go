package polite

import (
	"context"
	"regexp"
	"strings"
	"testing"
)

func TestRulesFollowRFC9309(t *testing.T) {
	const all = "User-agent: *\n"
	for name, c := range map[string]struct{ file, open, shut string }{
		"longest match":    {all + "Allow: /docs\nDisallow: /docs/old\nAllow: /docs/old/faq", "/docs/new /docs/old/faq", "/docs/old/a"},
		"longest wildcard": {all + "Disallow: /*.php\nAllow: /public/", "/public/a.php", "/a.php"},
		"tie":              {all + "Disallow: /shop\nAllow: /shop\nDisallow: /shop", "/shop", ""},
		"merged groups":    {"User-agent: skiff\nDisallow: /a\nUser-agent: b\nDisallow: /c\nUser-agent: skiff\nDisallow: /b", "/c", "/a /b"},
		"shared group":     {"User-agent: skiff/2.0\n\nSitemap: /s\nUser-agent: b\nDisallow: /a", "/b", "/a"},
		"empty group":      {all + "Disallow: /\nUser-agent: skiff", "/a", ""},
		"empty rule":       {"User-agent: skiff\nDisallow:\n" + all + "Disallow: /", "/a", ""},
		"letter case":      {all + "Disallow: /b\nUSER-AGENT: SKIFF\nDISALLOW: /a", "/A /b", "/a"},
		"whole token":      {"User-agent: ski\nUser-agent: skiff-bot\nDisallow: /a\n" + all + "Disallow: /c", "/a", "/c"},
		"encoding":         {all + "Disallow: /ツ\nDisallow: /%62%61%7A\nDisallow: /a%2fb", "/a/b", "/%E3%83%84 /ツ /baz /b%61z /a%2Fb"},
		"special marks":    {all + "Disallow: /a-%2A.html\nDisallow: /b-%24\nDisallow: /c$d", "/a-x.html /b- /c", "/a-*.html /b-$ /c$d"},
		"$ and *":          {all + "Disallow: *.gif$\nDisallow: /$\nDisallow: /*?sort=", "/a.gif.html /a", "/a.gif.gif / /list?sort=up"},
		"mark and returns": {"\ufeffUser-agent: *\rDisallow: /a # old\r\n", "/b", "/a"},
		"bad lines":        {"Disallow: /c\n" + all + "Disallow: /a\nbe gentle \xe9\nDisallow\t: /b", "/c", "/a /b"},
		"itself":           {all + "Disallow: /", "/robots.txt", "/"},
	} {
		rules := parseRobots([]byte(c.file))
		for want, paths := range map[bool]string{true: c.open, false: c.shut} {
			for path := range strings.FieldsSeq(paths) {
				if rules.allows(path) != want {
					t.Errorf("%s: allowing %s should be %v", name, path, want)
				}
			}
		}
	}
}

func TestARuleCutAtTheSizeLimitIsDropped(t *testing.T) {
	const start, stump = "User-agent: *\n#", "\nDisallow: /"
	file := start + strings.Repeat("-", maxRobotsBytes-len(start+stump)) + stump + "private\n"
	robots := Robots{Get: func(_ context.Context, _ string, limit int64) (int, []byte, error) {
		return 200, []byte(file[:limit]), nil
	}}
	if _, err := robots.Check(t.Context(), "https://a.example", "/shop"); err != nil {
		t.Error(err)
	}
}

func FuzzARuleMatchesLikeARegularExpression(f *testing.F) {
	f.Add("/a*b*ab$", "/abab")
	f.Add("*%2f**", "/a%2F%")
	f.Add("/a*a$", "/a")
	f.Fuzz(func(t *testing.T, pattern, path string) {
		parseRobots([]byte("User-agent: *\n" + pattern)).allows(path)
		pattern, path = canonicalPattern(pattern), canonical(path)
		expression, err := regexp.Compile("^" + strings.NewReplacer(`\*`, ".*", `\$`, "$").Replace(regexp.QuoteMeta(pattern)))
		if err == nil && matches(pattern, path) != expression.MatchString(path) {
			t.Errorf("%q on %q differs from %v", pattern, path, expression)
		}
		if again := canonical(path); again != path {
			t.Errorf("%q became %q", path, again)
		}
	})
}
