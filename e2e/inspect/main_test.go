// Package inspect tests what says why a page is broken: source maps, the logs and browser_inspect.
// scripts/test installs the packages that build the application in shop.
package inspect

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

// A visit is one test's server and site.
type visit struct {
	*harness.Skiff
	*harness.Site

	t *testing.T
}

func begin(t *testing.T, options harness.Options) visit {
	t.Helper()
	t.Parallel()
	options.Args = append(options.Args, "--tools", "default,inspect,debug")
	return visit{harness.Start(t, options), harness.NewSite(t), t}
}

// file serves text with the type that its name implies.
func (v visit) file(name, text string) {
	v.Handle(name, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
		_, _ = io.WriteString(w, text)
	})
}

func (v visit) console(a args) *harness.Reply {
	v.t.Helper()
	return v.MustCall("browser_list_console_messages", a)
}

// await repeats a call until its reply holds text.
func (v visit) await(text, tool string, a args) (reply *harness.Reply) {
	v.t.Helper()
	harness.Eventually(v.t, tool+" to say "+text, func() bool {
		reply = v.MustCall(tool, a)
		return strings.Contains(reply.String(), text)
	})
	return reply
}

func (v visit) inspect(selector string, properties ...string) *harness.Reply {
	v.t.Helper()
	return v.MustCall("browser_inspect", args{"selector": selector, "properties": properties})
}

// minify joins a source's lines into one, and returns that with its source map.
func minify(name, source string) (code, sourceMap string) {
	var segments []string
	width, skipped := 0, 0
	for line := range strings.Lines(source) {
		if text := strings.TrimSpace(line); text != "" {
			segments = append(segments, vlq(width)+"A"+vlq(skipped)+"A")
			code, width, skipped = code+text, len(text), 0
		}
		skipped++
	}
	encoded, _ := json.Marshal(args{ // strings always have a JSON form
		"version": 3, "sources": []string{name}, "sourcesContent": []string{source}, "mappings": strings.Join(segments, ","),
	})
	return code, string(encoded)
}

// vlq spells a number that is not negative as source maps do.
func vlq(n int) string {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var text []byte
	for n *= 2; n >= 32; n /= 32 {
		text = append(text, digits[32+n%32])
	}
	return string(append(text, digits[n]))
}
