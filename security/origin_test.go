package security

import "testing"

func TestSplitURL(t *testing.T) {
	for _, c := range []struct{ address, origin, rest string }{
		{"HTTPS://Example.ORG:443/A?b#c", "https://example.org", "/A?b#c"},
		{"http://example.org:443", "http://example.org:443", ""},
		{"http://ada:p@ss@[::1]:8080/100%", "http://[::1]:8080", "/100%"},
		{`https://example.org\@example.net`, "https://example.org", `\@example.net`},
		{"https://example.org.?x=/", "https://example.org.", "?x=/"},
		{"https://München.example", "https://xn--mnchen-3ya.example", ""},
		{"chrome-extension://abc/page.html", "chrome-extension://abc", "/page.html"},
		{address: "example.org"},
		{address: "file:///etc/hosts"},
		{address: "blob:https://example.org/1"},
		{address: "//example.org/?to=https://example.net"},
		{address: "https://example.org:port"},
	} {
		origin, rest, ok := SplitURL(c.address)
		if ok != (c.origin != "") || ok && origin.String() != c.origin || rest != c.rest {
			t.Errorf("%s: got %s, %q, %t", c.address, origin, rest, ok)
		}
	}
}

func FuzzSplitURL(f *testing.F) {
	f.Add("HTTPS://ada@Example.org:443/a")
	f.Add("http://[::1]:8080?q")
	f.Fuzz(func(t *testing.T, address string) {
		origin, rest, _ := SplitURL(address)
		if !origin.IsWeb() || !isCanonicalHost(origin.Host) {
			return
		}
		if again, after, _ := SplitURL(origin.String() + rest); again != origin || after != rest {
			t.Errorf("%q is %v, but %q is %v", address, origin, origin.String()+rest, again)
		}
	})
}
