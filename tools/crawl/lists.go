package crawl

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/tools/crawl/urllist"
)

// readLists adds the pages that the site itself lists, in llms.txt and in sitemaps.
func (m *mapping) readLists(ctx context.Context) {
	root := Resolve(m.site, "/")
	folders := []string{root}
	if folder := m.Scope.folderOf(split(m.site)); folder != "" {
		folders = slices.Compact([]string{Resolve(root, "//"+folder), root})
	}
	sitemaps := m.Robots.Sitemaps(ctx, strings.TrimSuffix(root, "/"))
	for i, address := range sitemaps {
		sitemaps[i] = Resolve(root, address)
	}
	declared := len(sitemaps)
	for _, folder := range folders {
		m.readIndex(ctx, folder+"llms.txt")
		if !slices.Contains(sitemaps, folder+"sitemap.xml") {
			sitemaps = append(sitemaps, folder+"sitemap.xml")
		}
	}
	for i, address := range sitemaps {
		listed, err := m.readSitemap(ctx, address)
		if err != nil && (i < declared || listed > 0 || ctx.Err() != nil) {
			m.omit(m.More, "pages in the sitemap %.200s: %v", address, err)
		}
	}
}

var markdownLink = regexp.MustCompile(`\[((?:[^\]\\\n]|\\.)*)\]\(\s*<?((?:[^()\s<>]|\([^()\s]*\))+)`)

// readIndex reads an llms.txt, if there is one. Some sites answer every address with a page.
func (m *mapping) readIndex(ctx context.Context, address string) {
	file, err := m.download(ctx, address)
	text := plaintext.Decode(file)
	if err != nil || strings.HasPrefix(strings.TrimSpace(text), "<") {
		return
	}
	for _, link := range markdownLink.FindAllStringSubmatch(text, -1) {
		m.addListed(Resolve(address, link[2]), link[1])
	}
}

// mergeMarkdownTwins drops each page.md, as an llms.txt lists them, whose page is in the map itself.
func (m *mapping) mergeMarkdownTwins() {
	for i, twin := range m.Pages {
		stem, isMarkdown := strings.CutSuffix(twin.URL, ".md")
		if !isMarkdown {
			continue
		}
		for _, ending := range []string{"", ".html", "/"} {
			if at, known := m.index[PageID(stem+ending)]; known && m.Pages[at].URL != "" {
				m.Pages[at].Title = cmp.Or(m.Pages[at].Title, twin.Title)
				m.Pages[i].URL = ""
				break
			}
		}
	}
}

// readSitemap returns how many pages it could read, and the first failure.
func (m *mapping) readSitemap(ctx context.Context, address string) (listed int, err error) {
	file, err := m.download(ctx, address)
	if err != nil {
		return 0, err
	}
	list := urllist.List{Policy: m.Policy, Download: m.download}
	err = list.Read(ctx, bytes.NewReader(file))
	for _, entry := range list.Entries {
		switch {
		case entry.Err == nil:
			listed++
			m.addListed(Resolve(address, entry.URL), "")
		case err == nil && fault.Is(entry.Err, fault.Navigation): // a sitemap in an index
			err = fault.Prefixed(entry.URL, entry.Err)
		}
	}
	return listed, err
}

func (m *mapping) addListed(url, title string) {
	if url != "" && m.crawl.Wants(url) {
		m.add(url, title)
	}
}

func (m *mapping) download(ctx context.Context, address string) ([]byte, error) {
	return urllist.Download(ctx, m.Get, address)
}
