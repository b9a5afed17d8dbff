package storage

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func fixture(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/playwright.json")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func TestPlaywrightsFileIsWrittenBackAsItWas(t *testing.T) {
	state, err := Parse(fixture(t))
	if err != nil {
		t.Fatal(err)
	}
	written, err := state.Encode()
	if err != nil || strings.TrimSpace(string(written)) != strings.TrimSpace(fixture(t)) {
		t.Errorf("written as %s (%v)", written, err)
	}
}

func TestAHandWrittenCookieGetsDefaults(t *testing.T) {
	state, err := Parse(`{"Cookies":[{"name":"a","value":"","url":"HTTPS://Example.org:8443/x/y?z=/","sameSite":"strict"}]}`)
	want := []Cookie{{Name: "a", Domain: "example.org", Path: "/x/", Expires: NoExpiry, Secure: true, SameSite: "Strict"}}
	if err != nil || !reflect.DeepEqual(state.Cookies, want) {
		t.Errorf("cookies = %+v (%v)", state.Cookies, err)
	}
}

func TestABadFileNamesItsCause(t *testing.T) {
	cookie := func(more string) string {
		return `{"cookies":[{"name":"a","value":"secret","domain":"example.org","path":"/",` + more + `}]}`
	}
	for text, cause := range map[string]string{
		" \n":                             "empty",
		`sid=secret; theme=dark`:          "line 1 is neither JSON",
		`{"name":"skiff"}`:                "neither cookies nor origins",
		"{\n\"cookies\": [,]}":            "line 2",
		`{"version":2,"cookies":{}}`:      "version 2",
		`{"cookies":[{"name":"a"}]}`:      "no value",
		cookie(`"secure":"yes"`):          "secure cannot be a JSON string",
		cookie(`"expires":1800000000000`): "milliseconds",
		cookie(`"sameSite":"sometimes"`):  "sameSite",
		cookie(`"domain":"a.test:80"`):    "bare host",
		cookie(`"path":""`):               "cookies[0]",
		cookie(`"value":"secret;b"`):      "semicolon",
		`{"origins":[{"origin":"file:///etc","localStorage":[]}]}`:                         "origins[0]",
		`{"origins":[{"origin":"http://a.test"}]}`:                                         "no localStorage",
		`{"origins":[{"origin":"http://a.test","localStorage":[{"name":"a","value":1}]}]}`: "localStorage[0]",
		`{"origins":[` + strings.Repeat("{},", MaxOrigins) + `{}]}`:                        "more than",
	} {
		_, err := Parse(text)
		if !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.80s: got %v, want %q", text, err, cause)
		}
	}
}

func TestWhereACookieIsSent(t *testing.T) {
	wide, narrow := Cookie{Domain: ".example.org", Path: "/"}, Cookie{Domain: "example.org", Path: "/a", Secure: true}
	for address, want := range map[string][2]bool{
		"https://example.org/a":        {true, true},
		"https://example.org:8443/a/%": {true, true},
		"https://example.org/ab":       {true, false},
		"http://example.org/a":         {true, false},
		"https://www.example.org/a":    {true, false},
		"https://badexample.org/a":     {false, false},
		"about:blank":                  {false, false},
	} {
		if got := [2]bool{wide.SentTo(address), narrow.SentTo(address)}; got != want {
			t.Errorf("%s: got %v, want %v", address, got, want)
		}
	}
}

func FuzzWhatParsesIsWrittenAndReadAlike(f *testing.F) {
	f.Add(fixture(f))
	f.Add(`{"cookies":[{"name":"a","value":"b","url":"http://[::1]:80/"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		state, err := Parse(text)
		if err != nil {
			return
		}
		written, err := state.Encode()
		if err != nil || !json.Valid(written) {
			t.Fatalf("written as %s (%v)", written, err)
		}
		again, err := Parse(string(written))
		if err != nil || len(again.Cookies) != len(state.Cookies) || len(again.Origins) != len(state.Origins) {
			t.Fatalf("%s reads as %+v (%v)", written, again, err)
		}
	})
}
