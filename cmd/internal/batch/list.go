package batch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/crawl/polite"
	"github.com/skiff/skiff/tools/crawl/urllist"
)

// A page is an entry of the list, and the name under which it is recorded.
type page struct {
	urllist.Entry
	name string
}

// pagesOf runs before any page is fetched, since the client then masks what it learns, and names must be the same in every run.
func (s *settings) pagesOf(env Env, list *urllist.List) []page {
	pages := make([]page, len(list.Entries))
	for i, entry := range list.Entries {
		pages[i] = page{entry, env.nameOf(entry)}
		if entry.Err == nil && s.queue != "" && env.holdsSecret(entry.URL) {
			pages[i].Err = fault.New(fault.Permission, "the URL holds a bound secret, which is not sent over the queue").
				Then("Fetch it without --queue.")
		}
	}
	return pages
}

func (s *settings) list(ctx context.Context, env Env, urls []string) (*urllist.List, error) {
	list := &urllist.List{Policy: env.Policy.URL, Download: env.download, Column: s.column}
	for _, url := range urls {
		list.Add(url, 0)
	}
	for _, name := range s.from {
		if err := readList(ctx, list, name, env.Stdin); err != nil {
			code, next := fault.InvalidArgument, "Give --from a file, a URL, or - for stdin."
			if known, ok := errors.AsType[*fault.Error](err); ok {
				next = known.Next
			}
			if fault.Is(err, fault.Navigation) || ctx.Err() != nil {
				code = fault.Navigation
			}
			return nil, env.shownError(fault.New(code, "--from %s: %v", name, err).Then("%s", next).Because(err))
		}
	}
	if len(list.Entries) == 0 {
		return nil, usage("there are no URLs in %s", env.shown(strings.Join(s.from, " or "))).Then(urllist.GiveAList)
	}
	return list, nil
}

func readList(ctx context.Context, list *urllist.List, name string, stdin io.Reader) error {
	switch {
	case name == "-":
		return list.Read(ctx, stdin)
	case strings.Contains(name, "://"):
		data, err := list.Download(ctx, name)
		if err != nil {
			return err
		}
		return list.Read(ctx, bytes.NewReader(data))
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	return list.Read(ctx, file)
}

func (env Env) get() polite.Get { return polite.Through(env.Client.Config().Pool) }

func (env Env) download(ctx context.Context, url string) ([]byte, error) {
	return urllist.Download(ctx, env.get(), url)
}
