package record

import (
	"os"
	"testing"
)

func TestAFileKeepsItsModeWhenARetryRewritesIt(t *testing.T) {
	for _, mode := range []os.FileMode{0o600, 0o664} {
		path := fileWith(t, "out.jsonl", nil)
		complete(path, forText, []Record{{URL: pages[0].URL, HTTPStatus: 503, Options: forText}, pages[1]})
		must(0, os.Chmod(path, mode))
		before := must(os.Stat(path)).Mode()
		complete(path, forText, pages)
		if after := must(os.Stat(path)).Mode(); after != before {
			t.Errorf("%v became %v", before, after)
		}
	}
}
