package citation

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

// highwire reads the tags that journals and repositories write for scholarly search engines.
func highwire(meta dom.Meta) Item {
	date := func(name string) string { return meta.First("citation_" + name) }
	item := Item{
		Title:     meta.First("citation_title"),
		Author:    parseNames(meta.All("citation_author", "citation_authors")...),
		Issued:    firstDate(date("publication_date"), date("date"), date("online_date"), date("year")),
		Container: meta.First("citation_journal_title", "citation_conference_title", "citation_inbook_title", "citation_book_title"),
		Volume:    meta.First("citation_volume"),
		Issue:     meta.First("citation_issue"),
		Page:      pageRange(meta.First("citation_firstpage"), meta.First("citation_lastpage")),
		Publisher: meta.First("citation_publisher", "citation_dissertation_institution", "citation_technical_report_institution"),
		DOI:       firstDOI(meta.All("citation_doi")...),
	}
	for _, sign := range []struct{ tag, kind string }{
		{"citation_conference_title", "paper-conference"}, {"citation_journal_title", "article-journal"},
		{"citation_inbook_title", "chapter"}, {"citation_book_title", "chapter"},
		{"citation_dissertation_institution", "thesis"}, {"citation_technical_report_institution", "report"},
		{"citation_arxiv_id", "article"},
	} {
		if meta.First(sign.tag) != "" {
			item.Type = sign.kind
			break
		}
	}
	return item
}

// dublinCore also reads PRISM, which publishers write beside it.
func dublinCore(meta dom.Meta) Item {
	term := func(name string) []string {
		return meta.All("dc."+name, "dcterms."+name, "dc:"+name, "dcterms:"+name)
	}
	first := func(name string) string { return append(term(name), "")[0] }
	kinds := map[string]string{"book": "book", "dataset": "dataset", "report": "report", "software": "software", "thesis": "thesis"}
	return Item{
		Type:      kinds[strings.ToLower(first("type"))],
		Title:     first("title"),
		Author:    parseNames(term("creator")...),
		Issued:    firstDate(first("issued"), first("date.issued"), meta.First("prism.publicationdate"), first("date")),
		Container: meta.First("prism.publicationname"),
		Publisher: first("publisher"),
		DOI:       firstDOI(slices.Concat(term("identifier"), term("identifier.doi"), meta.All("prism.doi"))...),
	}
}

func openGraph(meta dom.Meta) Item {
	item := Item{
		Title:     meta.First("og:title"),
		Author:    parseNames(meta.All("article:author", "book:author")...),
		Issued:    firstDate(meta.First("article:published_time", "book:release_date")),
		Container: meta.First("og:site_name"),
	}
	if meta.First("og:type") == "book" {
		item.Type = "book"
	}
	return item
}

func plain(doc *html.Node, meta dom.Meta) Item {
	return Item{Type: "webpage", Title: dom.Title(doc), Author: parseNames(meta.All("author")...)}
}
