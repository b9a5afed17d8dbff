package storage

import (
	"reflect"
	"strings"
	"testing"
)

func TestCookieFilesOfOtherTools(t *testing.T) {
	want := []Cookie{
		{Name: "sid", Value: "a b", Domain: ".example.org", Path: "/", Expires: 1900000000, HTTPOnly: true, Secure: true, SameSite: "Lax"},
		{Name: "seen", Domain: "example.org", Path: "/a", Expires: NoExpiry, SameSite: "Lax"},
	}
	for tool, text := range map[string]string{
		"Cookie-Editor": `[{"domain":"example.org","hostOnly":false,"expirationDate":1900000000,"httpOnly":true,"name":"sid","path":"/",
			"sameSite":"unspecified","secure":true,"session":false,"storeId":null,"value":"a b","partitionKey":null},
			{"domain":"example.org","hostOnly":true,"name":"seen","path":"/a","sameSite":"no_restriction","session":true,"value":""}]`,
		"Puppeteer": `[{"name":"sid","value":"a b","domain":".example.org","path":"/","expires":1900000000,"size":6,"httpOnly":true,"secure":true},
			{"name":"seen","value":"","domain":"example.org","path":"/a","expires":-1,"session":true,"sameSite":"Lax","priority":"Medium"}]`,
		"Selenium": `[{"domain":".example.org","expiry":1900000000,"httpOnly":true,"name":"sid","path":"/","secure":true,"value":"a b"},
			{"domain":"example.org","name":"seen","path":"/a","value":""}]`,
		"curl": "# Netscape HTTP Cookie File\r\n# caf\xe9\r\n\r\n#HttpOnly_.example.org\tTRUE\t/\tTRUE\t1900000000\tsid\ta b\r\n" +
			"example.org\tFALSE\t/a\tFALSE\t0\tseen\t\r\n",
		"wget": "#HttpOnly_example.org:8443\ttrue\t/\tTRUE\t1900000000\tsid\ta b\nexample.org\tFALSE\t/a\tFALSE\t\tseen",
	} {
		if state, err := Parse(text); err != nil || !reflect.DeepEqual(state.Cookies, want) {
			t.Errorf("%s: got %+v, %v", tool, state.Cookies, err)
		}
	}
}

func TestAPartitionedCookieOfAnotherTool(t *testing.T) {
	for _, site := range []string{"topLevelSite", "sourceOrigin"} {
		state, err := Parse(`[{"name":"a","value":"b","url":"https://a.test","secure":true,"sameSite":"no_restriction",
			"partitionKey":{"` + site + `":"https://b.test","hasCrossSiteAncestor":true}}]`)
		want := Cookie{"a", "b", "a.test", "/", NoExpiry, false, true, "None", "https://b.test", new(true)}
		if err != nil || !reflect.DeepEqual(state.Cookies, []Cookie{want}) {
			t.Errorf("%s: got %+v, %v", site, state.Cookies, err)
		}
	}
}

func TestABadCookiesTxtNamesItsLine(t *testing.T) {
	for text, cause := range map[string]string{
		"#\nexample.org FALSE / FALSE 0 sid secret":          "line 2 is neither JSON nor the seven fields",
		"example.org\tFALSE\t/\tFALSE\tsoon\tsid\tsecret":    "line 1 needs",
		"\nexample.org\tFALSE\t/\tFALSE\t0\tsid\tsecret\xe9": "line 2 cannot be read: the text is not UTF-8",
		"# Netscape HTTP Cookie File\n":                      "only comments",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzACookiesTxtGivesOnlySoundCookies(f *testing.F) {
	f.Add("#HttpOnly_.example.org\tTRUE\t/\tTRUE\t1900000000\tsid\ta\n[::1]\tTRUE\t/\tFALSE\tNaN\tb")
	f.Fuzz(func(t *testing.T, text string) {
		cookies, _ := parseCookiesTxt(text)
		written, err := State{Cookies: cookies}.Encode()
		if again, _ := Parse(string(written)); err != nil || len(cookies) > 0 && !reflect.DeepEqual(again.Cookies, cookies) {
			t.Errorf("%+v came back as %+v (%v)", cookies, again.Cookies, err)
		}
	})
}
