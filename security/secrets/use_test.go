package secrets

import (
	"encoding/base32"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

func bindAs(path, key, origin, as string) error {
	use, err := ParseUse(as)
	if err == nil {
		_, err = EditBindings(path, func(b Bindings) error { return b.Bind(key, []string{origin}, use) })
	}
	return err
}

func TestAUseTurnsVersion1IntoVersion2(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bindings.json")
	old, _ := os.ReadFile("testdata/bindings-v1.json")
	if err := os.WriteFile(path, old, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, b := range [][3]string{
		{"OTP", "shop.example", "TOTP"}, {"STAGING", "shop.example", "basic"},
		{"PREVIEW", "shop.example", "header:x-preview-key"}, {"PREVIEW", "preview.example", ""},
	} {
		if err := bindAs(path, b[0], b[1], b[2]); err != nil {
			t.Fatal(err)
		}
	}
	for _, bad := range []string{"digest", "header", "header:", "header:X: hunter22", "header:Host", "header:cookie", "header:X-PREVIEW-KEY"} {
		if err := bindAs(path, "OTHER", "shop.example", bad); !fault.Is(err, fault.InvalidArgument) || strings.Contains(err.Error(), "hunter22") {
			t.Errorf("--as %s gave %v", bad, err)
		}
	}
	got, _ := os.ReadFile(path)
	if want, _ := os.ReadFile("testdata/bindings-v2.json"); string(got) != string(want) {
		t.Errorf("the file is %s", got)
	}
}

// The vectors are those of RFC 6238, appendix B.
func TestCodesAreThoseOfTheRFC(t *testing.T) {
	seed := func(length int) string {
		return base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:length]))
	}
	for _, c := range []struct {
		value string
		at    int64
		want  string
	}{
		{seed(20), 59, "287082"},
		{"gezd gnbv gy3t qojq gezd gnbv gy3t qojq", 1111111109, "081804"},
		{"otpauth://totp/100%:ines?digits=8&secret=" + seed(20), 20000000000, "65353130"},
		{"otpauth://totp/a?digits=8&algorithm=sha256&secret=" + seed(32), 59, "46119246"},
		{"otpauth://totp/a?digits=8&algorithm=SHA512&period=60&secret=" + seed(64), 119, "90693936"},
	} {
		if generator, err := parseTOTP(c.value); err != nil || generator.code(time.Unix(c.at, 0)) != c.want {
			t.Errorf("%s does not give %s: %v", c.value, c.want, err)
		}
	}
	for _, bad := range []string{"123456 8", "otpauth://hotp/a?secret=GEZDGNBV", "otpauth://totp/a", "otpauth://totp/a?secret=GEZDGNBV&period=0"} {
		if _, err := parseTOTP(bad); err == nil {
			t.Errorf("%s was taken for a seed", bad)
		}
	}
}

func FuzzTOTP(f *testing.F) {
	f.Add("otpauth://totp/a?secret=GEZDGNBV&digits=10&period=1")
	f.Fuzz(func(t *testing.T, value string) {
		if generator, err := parseTOTP(value); err == nil && len(generator.code(time.Unix(1e9, 0))) != generator.digits {
			t.Error("the code has the wrong length")
		}
	})
}

func TestEachFormOfASecretIsMasked(t *testing.T) {
	for _, c := range []struct {
		use         Use
		value, form string
	}{
		{AsBasic, "ines:lantern-4417", "lantern-4417"},
		{AsBasic, "ines:lantern-4417", "aW5lczpsYW50ZXJuLTQ0MTc="},
		{"header:Authorization", "Bearer pv-83c1d07e", "pv-83c1d07e"},
		{"header:Authorization", "Basic aW5lczpsYW50ZXJuLTQ0MTc=", "lantern-4417"},
		{AsTOTP, "gezd gnbv gy3t qojq", "GEZDGNBVGY3TQOJQ"},
		{AsText, "otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ", "gezdgnbvgy3tqojq"},
	} {
		if got := (*Mask)(nil).withSecret("K", c.value, c.use).Text("saw " + c.form + " here"); got != "saw <secret:K> here" {
			t.Errorf("as %q, %s reads %q", c.use, c.form, got)
		}
	}
}

func TestTheTransportSendsAWrongLoginOnceAndARightOneAtOnce(t *testing.T) {
	var wrong, bare, strayed atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Header.Get("X-Key") != "" {
			strayed.Add(1)
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer other.Close()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, password, sent := r.BasicAuth(); {
		case password == "right-one" && r.Header.Get("X-Key") == "pv-83c1" && r.URL.Path != "/admin":
			if r.URL.Path == "/away" {
				http.Redirect(w, r, other.URL, http.StatusFound)
			}
			return
		case sent:
			wrong.Add(1)
		default:
			bare.Add(1)
		}
		w.Header().Set("WWW-Authenticate", `Negotiate, basic charset="UTF-8", realm="Staff"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer site.Close()
	home := t.TempDir()
	files := Files{Bindings: filepath.Join(home, "bindings.json"), Values: filepath.Join(home, "secrets.env")}
	setLogin := func(login string) {
		if err := os.WriteFile(files.Values, []byte("KEY=pv-83c1\nLOGIN="+login), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for key, as := range map[string]string{"LOGIN": "basic", "KEY": "header:X-Key"} {
		if err := bindAs(files.Bindings, key, site.URL, as); err != nil {
			t.Fatal(err)
		}
	}
	client := http.Client{Transport: NewKeyring(NewVault(home, files), func() {}).Transport(site.Client().Transport)}
	expect := func(path string, want int) {
		response, err := client.Get(site.URL + path)
		if err != nil || response.Body.Close() != nil || response.StatusCode != want {
			t.Errorf("%s gave %v, %v; want %d", path, response, err, want)
		}
	}

	setLogin("ines:wrong")
	var together sync.WaitGroup
	for range 8 {
		together.Go(func() { expect("/", http.StatusUnauthorized) })
	}
	together.Wait()
	if wrong.Load() != 1 {
		t.Errorf("the wrong login was sent %d times", wrong.Load())
	}

	setLogin("ines:right-one")
	bare.Store(0)
	expect("/", http.StatusOK)
	expect("/admin", http.StatusUnauthorized) // a path that is closed to this user does not end the login
	expect("/", http.StatusOK)
	expect("/away", http.StatusUnauthorized)
	if bare.Load() > 0 || strayed.Load() > 0 {
		t.Errorf("%d requests lacked the login, and %d took a secret elsewhere", bare.Load(), strayed.Load())
	}
}
