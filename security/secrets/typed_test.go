package secrets

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

// keyByKey tells typed of a value as a page's script does while it is typed.
func keyByKey(typed *Typed, kind, value string) {
	runes := []rune(value)
	for i := range runes {
		typed.Learn(Edit{Kind: kind, Value: string(runes[:i+1]), Replaces: string(runes[:i])})
	}
}

func TestAWeakValueIsMaskedOnlyWhereItStandsAsOne(t *testing.T) {
	mask := (*Mask)(nil).with("K", "admin").with("K", "7319").with("K", "804417").with("K", "552")
	for _, c := range []struct{ text, told, data string }{
		{text: "badminton administrator wp-admin /admin/users admin.php admin@x.org admin_menu"},
		{text: "ax-7319 17319 1.7319 7319.50 8044170 552 boats, ax-552, width=552"},
		{"Ask the admin.", "Ask the <K>.", "Ask the admin."},
		{"密码是admin。", "密码是<K>。", "密码是admin。"},
		{`line\nadmin`, `line\n<K>`, `line\nadmin`},
		{"Code 804417 is right; /verify/804417", "Code <K> is right; /verify/<K>", "Code <K> is right; /verify/<K>"},
		{"who=ada&pw=admin&c=552", "who=ada&pw=<K>&c=<K>", "who=ada&pw=<K>&c=<K>"},
		{"next=%2Fin%3Fpw%3Dadmin%26a", "next=%2Fin%3Fpw%3D<K>%26a", "next=%2Fin%3Fpw%3D<K>%26a"},
		{`{"pw": "admin","c":552}`, `{"pw": "<K>","c":<K>}`, `{"pw": "<K>","c":<K>}`},
		{"name=\"c\"\r\n\r\n552\r\n", "name=\"c\"\r\n\r\n<K>\r\n", "name=\"c\"\r\n\r\n<K>\r\n"},
		{"# router\nLOGIN='admin'\npassword: admin", "# router\nLOGIN='<K>'\npassword: <K>", "# router\nLOGIN='<K>'\npassword: <K>"},
	} {
		if c.told == "" {
			c.told, c.data = c.text, c.text
		}
		short := strings.NewReplacer("<secret:K>", "<K>")
		if told, data := short.Replace(mask.Text(c.text)), short.Replace(mask.ForData().Text(c.text)); told != c.told || data != c.data {
			t.Errorf("%q is told as %q and kept as %q", c.text, told, data)
		}
	}
}

func TestNoWordIsChangedByMaskingAPartOfIt(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	letters := func(count int) string {
		word := make([]rune, count)
		for i := range word {
			word[i] = []rune("abcéжd")[random.IntN(6)]
		}
		return string(word)
	}
	for range 300 {
		value := letters(3 + random.IntN(12))
		mask := (*Mask)(nil).with("K", value).ForData()
		word := []string{letters(1) + value, value + letters(2), letters(2) + value + letters(1)}[random.IntN(3)]
		text := "a " + word + " b?q=" + word
		if got := mask.Text(text); got != text {
			t.Fatalf("with %q, %q became %q", value, text, got)
		}
		if got := mask.Text("a=1&b=" + url.QueryEscape(value)); got != "a=1&b=<secret:K>" {
			t.Fatalf("with %q, a form reads %q", value, got)
		}
	}
}

func TestTypedValues(t *testing.T) {
	var typed Typed
	if typed.Mask() != nil {
		t.Error("there is a mask before anything was typed")
	}
	keyByKey(&typed, "password", "Password-77")
	keyByKey(&typed, "password", "Password-77x") // a second try, which begins like the first
	keyByKey(&typed, "card", "4000 0566 5566 5556")
	typed.Learn(Edit{Kind: "password", Value: "marit", Public: true})
	typed.LearnAddress("https://ada:p%40ss%2Fword@shop.example/a@b")
	typed.LearnAddress("https://shop.example:8443/@ada")
	for text, want := range map[string]string{
		"Pass Password":                                "Pass Password",
		"Password-77, Password-77x":                    "<typed:password>, <typed:password>",
		"so far Password-7":                            "so far <typed:password>",
		"4000056655665556 4000-0566-5566-5556":         "<typed:card> <typed:card>",
		"Hello marit; who=x&pw=marit":                  "Hello marit; who=x&pw=<typed:password>",
		"Hello marit, at ?pw=marit":                    "Hello marit, at ?pw=<typed:password>",
		"https://ada:p%40ss%2Fword@shop.example/tides": "https://shop.example/tides",
		"it was p@ss/word":                             "it was <typed:password>",
		"https://shop.example:8443/@ada":               "https://shop.example:8443/@ada",
	} {
		if got := typed.Mask().Text(text); got != want || typed.Mask().Text(got) != got {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	if count := len(typed.Mask().values); count != 6 {
		t.Errorf("%d values are kept, so drafts are among them", count)
	}
}

func FuzzMask(f *testing.F) {
	f.Add("admin", "pw=admin&x=badminton")
	f.Add("4000 0566 5566 5556", "4000056655665556...")
	f.Fuzz(func(t *testing.T, value, text string) {
		var typed Typed
		keyByKey(&typed, "key", strings.ToValidUTF8(value[:min(len(value), 40)], ""))
		typed.LearnAddress("http://u:" + value + "@h")
		if masked := typed.Mask().Text(text); !strings.Contains(masked, "<typed:") && len(masked) > len(text) {
			t.Errorf("%q grew to %q", text, masked)
		}
	})
}
