package urllist

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// The protocol forbids an index of indexes, but sites have them.
	maxIndexDepth = 3
	maxSitemaps   = 50_000
)

func (l *List) readSitemap(ctx context.Context, text string, depth int) error {
	input := &io.LimitedReader{R: strings.NewReader(text)}
	decoder := xml.NewDecoder(input)
	decoder.Strict = false // a bare & in a URL is common
	decoder.CharsetReader = func(label string, declared io.Reader) (io.Reader, error) {
		if utf8.ValidString(text) {
			return declared, nil // as after a byte order mark, which outranks the declaration
		}
		return charset.NewReaderLabel(label, declared)
	}
	root := ""
	for !l.full() && ctx.Err() == nil {
		input.N = maxItemBytes
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		switch {
		case input.N == 0:
			return itemTooLarge(line)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return damaged(err)
		}
		element, opens := token.(xml.StartElement)
		if !opens {
			continue
		}
		if root == "" {
			if root = element.Name.Local; root != "urlset" && root != "sitemapindex" {
				return fault.New(fault.InvalidArgument, "the list is markup that starts with <%.40s>, not a sitemap", root).
					Then(GiveAList)
			}
			continue
		}
		var item struct {
			Loc string `xml:"loc"` // the item's own, not that of an image inside it
		}
		if err := decoder.DecodeElement(&item, &element); input.N == 0 {
			return itemTooLarge(line)
		} else if err != nil {
			return damaged(err)
		}
		switch element.Name.Local {
		case "url":
			l.Add(item.Loc, line)
		case "sitemap":
			// One sitemap that is missing costs only its own URLs.
			if err := l.follow(ctx, trim(item.Loc), depth+1); err != nil {
				l.add(Entry{trim(item.Loc), line, err})
			}
		}
	}
	return ctx.Err()
}

func (l *List) follow(ctx context.Context, text string, depth int) error {
	url, err := Check(text, l.Policy)
	switch {
	case err != nil || l.sitemaps[url]:
		return err
	case depth > maxIndexDepth || len(l.sitemaps) >= maxSitemaps:
		return fault.New(fault.InvalidArgument, "sitemaps nest over %d deep, or number over %d", maxIndexDepth, maxSitemaps).
			Then("Pass this sitemap to --from by itself.")
	case l.sitemaps == nil:
		l.sitemaps = map[string]bool{}
	}
	l.sitemaps[url] = true
	data, err := l.Download(ctx, url)
	if err != nil {
		return err
	}
	return l.read(ctx, bytes.NewReader(data), depth)
}

func damaged(err error) error {
	return fault.New(fault.InvalidArgument, "the sitemap is damaged: %v", err).Then("Correct it, or download it again.").Because(err)
}
