package secrets

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/skiff/skiff/cdpx/fault"
)

func onlyKey(key string) bool { return key == "KEY" }

func TestDotenvAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		"export KEY = a#b $c ${d}  # note":                  "a#b $c ${d}",
		"KEY=#first":                                        "#first",
		"KEY= # nothing":                                    "",
		`KEY=it's=a"b\n`:                                    `it's=a"b\n`,
		`KEY='a\n #"b"' # note`:                             `a\n #"b"`,
		`KEY="a\n\"b\" \\ \$ \d"`:                           "a\n\"b\" \\ $ \\d",
		"KEY=\"one\n two\"\nOTHER=x":                        "one\n two",
		"KEY=é\nOTHER='\nKEY=inner\n'":                      "é",
		"KEY=`it's \"high\"\ntide` # note":                  "it's \"high\"\ntide",
		"KEY=`lone\nOTHER=x":                                "`lone",
		"KEY=set\nexport KEY\nexport A B\nsource ./more.sh": "set",
		"PS1=\"a\"b\nKEY=after":                             "after",
		"My keys\n\nKEY=old\n\tKEY=new\n":                   "new",
	} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), wide} {
			if got := parseDotenv([]byte(saved), onlyKey); got.err != nil || !reflect.DeepEqual(got.values, map[string]string{"KEY": want}) {
				t.Errorf("%q gave %q, %v, want %q", saved, got.values, got.err, want)
			}
		}
	}
}

func TestDotenvErrorsNameOnlyTheLine(t *testing.T) {
	for _, line := range []string{`KEY="tulip`, `KEY='tulip'x`, "KEY: tulip", "KEY=tulip\xe9", "K\x00=tulip", `OTHER="tulip`} {
		err := parseDotenv([]byte("A='1\n2'\n"+line), onlyKey).err
		if err == nil || !strings.HasPrefix(err.Error(), "line 3 ") || strings.Contains(err.Error(), "tulip") {
			t.Errorf("%q gave %v", line, err)
		}
	}
}

func FuzzDotenv(f *testing.F) {
	f.Add("export KEY=\"a\\\"\nb\" # c\r\nB='\n", "a#$\"b\\")
	f.Fuzz(func(t *testing.T, text, value string) {
		for key := range parseDotenv([]byte(text), onlyKey).values {
			if key != "KEY" {
				t.Errorf("kept %q", key)
			}
		}
		if value = string([]rune(value)); strings.ContainsAny(value, "\x00\ufffd") {
			return
		}
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r", `\r`).Replace(value)
		if got := parseDotenv([]byte(`KEY="`+quoted+`"`), onlyKey); got.err != nil || got.values["KEY"] != value {
			t.Errorf("%q came back as %q, %v", value, got.values, got.err)
		}
	})
}

func TestMaskHidesEveryEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("abcXYZ019 \n\"'\\/+%&<>[]|#$?~é😀")
	for range 200 {
		middle := make([]rune, 6+random.IntN(12))
		for i := range middle {
			middle[i] = alphabet[random.IntN(len(alphabet))]
		}
		value := "q" + string(middle) + "z"
		mask := (*Mask)(nil).with("KEY", value)
		once, _ := json.Marshal(value)
		twice, _ := json.Marshal(string(once))
		for _, form := range []string{value, string(once), string(twice), url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)), html.EscapeString(value)} {
			if got := strings.Trim(mask.Text(form), `"\`); got != "<secret:KEY>" {
				t.Fatalf("%q as %s gave %s", value, form, got)
			}
		}
		for _, before := range []string{"", "u", "u:"} {
			plain := []byte(before + value + "!")
			standard := base64.StdEncoding.EncodeToString(plain)
			for _, form := range []string{standard, url.QueryEscape(standard), base64.RawURLEncoding.EncodeToString(plain)} {
				if got := mask.Text(form); !strings.Contains(got, "<secret:KEY>") {
					t.Fatalf("%q as %s gave %s", value, form, got)
				}
			}
		}
	}
}

func TestMaskOnOverlapsStumpsAndJSON(t *testing.T) {
	long := strings.Repeat("<é", maxValueBytes/3)
	mask := (*Mask)(nil).with("A", "secret").with("B", "retinol-cream").with("C", long).with("D", "secret-9ret")
	for text, want := range map[string]string{
		"secret-9retinol-cream": "<secret:D><secret:B>",
		"a retinol-c...":        "a <secret:B>...",
		"retinol-c reti...":     "retinol-c reti...",
		"<secret:B>":            "<secret:B>",
	} {
		if got := mask.Text(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	got := string(mask.JSON([]byte(`{"secret":["a \u0073ecret",1e3,{"b":"secret"}],"c":"\u0041"}`)))
	if want := `{"secret":["a <secret:A>",1e3,{"b":"<secret:A>"}],"c":"\u0041"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBindingsVersion1AndConcurrentEdits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bindings.json")
	bind := func(key string, origins ...string) error {
		_, err := EditBindings(path, func(b Bindings) error { return b.Bind(key, origins, AsText) })
		return err
	}
	if err := bind("SHOP_PASSWORD", "Shop.Example", "https://shop.example:443/login", "http://localhost:3000/"); err != nil {
		t.Fatal(err)
	}
	for _, bad := range []string{"*", "*.shop.example", "file:///a", ""} {
		if err := bind("SHOP_PASSWORD", bad); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("binding to %q gave %v", bad, err)
		}
	}
	got, _ := os.ReadFile(path)
	if want, _ := os.ReadFile("testdata/bindings-v1.json"); string(got) != string(want) {
		t.Errorf("wrote %s", got)
	}
	var editors sync.WaitGroup
	for i := range 8 {
		editors.Go(func() { _ = bind("K"+strconv.Itoa(i), "a.example") })
	}
	editors.Wait()
	if all, err := ReadBindings(path); len(all) != 9 {
		t.Errorf("got %v, %v", all, err)
	}
	if _, err := parseBindings([]byte(`{"version":3,"secrets":[]}`)); err == nil || !strings.Contains(err.Error(), "version 3") {
		t.Errorf("a later version gave %v", err)
	}
}

func TestVaultReadsItsSourcesInOrder(t *testing.T) {
	workspace, home := t.TempDir(), t.TempDir()
	files := Files{Bindings: filepath.Join(home, "bindings.json"), Values: filepath.Join(home, "secrets.env")}
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(filepath.Join(workspace, ".env"), "A=project\nB=\nFREE=unbound\nSHORT=ab")
	write(filepath.Join(workspace, "ci.env"), "A=named")
	write(files.Values, "A=owners\nB=fallback")
	vault := NewVault(workspace, files)
	if vault.Mask() != nil {
		t.Error("with no binding there should be no mask")
	}
	write(files.Bindings, `{"secrets":{"A":["a.example"],"B":["a.example"],"C":["a.example"],"SHORT":["a.example"]}}`)
	if got := vault.Mask().Text("project owners unbound"); got != "<secret:A> <secret:A> unbound" {
		t.Errorf("masked as %q", got)
	}
	for _, c := range [][3]string{
		{"A", "", "project"}, {"A", "ci.env", "named"}, {"B", "", "fallback"}, {"FREE", "", "PERMISSION"}, {"C", "", "NOT_FOUND"},
		{"SHORT", "", "INVALID_ARGUMENT"}, {"A", files.Values, "PERMISSION"}, {"A", "../x.env", "PERMISSION"}, {"A", "none.env", "NOT_FOUND"},
	} {
		secret, err := vault.Lookup(c[0], c[1])
		got, _ := secret.Reveal("https://a.example")
		if err != nil {
			got = string(fault.From(err).Code)
		}
		if _, err := secret.Reveal("http://a.example"); got != c[2] || err == nil || strings.Contains(fmt.Sprintf("%+v", secret), got) {
			t.Errorf("%q gave %q", c, got)
		}
	}
}

func BenchmarkMask(b *testing.B) {
	mask := (*Mask)(nil).with("A", "ada@example.org").with("B", "correct horse #1")
	text := strings.Repeat("ax-12 link \"An example of some text\"\n", 1000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		mask.Text(text)
	}
}
