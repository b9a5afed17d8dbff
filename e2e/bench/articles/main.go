// Command articles scores web_fetch's plain text on a local copy of a public benchmark.
//
//	go run ./e2e/bench/articles DIR
//
// DIR is a copy of github.com/scrapinghub/article-extraction-benchmark, or of the
// module github.com/markusmobius/go-trafilatura. The pages are served on loopback
// with scripts off, and can reach nothing else.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/skiff/skiff/browser/pool"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/fetch"
)

// A corpus is a set of labelled pages, and the score on them so far.
type corpus interface {
	ids() []string
	page(id string) ([]byte, error)
	// score counts one page's text, and says how it did.
	score(id, text string) string
	total() (precision, recall float64)
}

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	if len(args) != 1 {
		return errors.New("usage: articles DIR")
	}
	labelled, err := openBodies(args[0])
	if errors.Is(err, fs.ErrNotExist) {
		labelled, err = openSnippets(args[0])
	}
	if err != nil {
		return fmt.Errorf("%s holds neither benchmark: %w", args[0], err)
	}
	site := httptest.NewServer(pages(labelled))
	defer site.Close()
	policy, err := security.New(security.Config{Home: filepath.Join(os.TempDir(), "skiff-articles"), AllowOrigins: []string{site.URL}})
	if err != nil {
		return err
	}
	fetcher := fetch.Fetcher{Pool: pool.New(pool.Config{Policy: policy}), Policy: policy}
	defer fetcher.Pool.Close()

	ids := labelled.ids()
	for _, id := range ids {
		key := fetch.Key{URL: site.URL + "/" + url.PathEscape(id), Format: fetch.Text}
		document, err := fetcher.Fetch(ctx, fetch.Request{Key: key, Limit: time.Minute, Lean: true, Reuse: true})
		if err != nil {
			fmt.Fprintln(os.Stderr, id, err)
			document = &fetch.Document{} // a failure scores as no text
		}
		fmt.Fprintf(out, "%s\t%s\n", id, labelled.score(id, document.Text))
	}
	p, r := labelled.total()
	fmt.Fprintf(out, "%d pages: precision %.3f, recall %.3f, F1 %.3f\n", len(ids), p, r, 2*p*r/(p+r))
	return nil
}

func pages(labelled corpus) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page, err := labelled.page(filepath.Base(r.URL.Path))
		if err != nil {
			http.NotFound(w, r)
			return
		}
		kind := "text/html"
		if utf8.Valid(page) {
			kind += "; charset=utf-8" // a saved page may still name the encoding that it was served in
		}
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
		_, _ = w.Write(page) // the fetch reports a page that broke off
	}
}
