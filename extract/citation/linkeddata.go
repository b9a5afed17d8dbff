package citation

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/jsonld"
)

// workType returns the CSL type of a schema.org work that can be what a page is about, or "".
func workType(thing jsonld.Thing) string {
	switch {
	case thing.Is("ScholarlyArticle", "MedicalScholarlyArticle"):
		return "article-journal"
	case thing.IsKindOf("NewsArticle"):
		return "article-newspaper"
	case thing.Is("BlogPosting", "LiveBlogPosting"):
		return "post-weblog"
	case thing.Is("DiscussionForumPosting", "SocialMediaPosting"):
		return "post"
	}
	for _, name := range []string{"Book", "Chapter", "Dataset", "Report", "Thesis"} {
		if thing.Is(name) {
			return strings.ToLower(name)
		}
	}
	if thing.Is("Article", "TechArticle", "Recipe", "HowTo") {
		return "webpage"
	}
	return ""
}

// linkedData returns what JSON-LD says of the work on the page, and of the page and its site.
func linkedData(doc *html.Node, address string) (work, page Item) {
	var works, pages []jsonld.Thing
	var site string
	for _, thing := range jsonld.Read(doc, "mainEntity") {
		switch {
		case workType(thing) != "":
			works = append(works, thing)
		case thing.Is("WebSite"):
			site = cmp.Or(site, textOf(thing.At("name")))
		case thing.IsKindOf("Page"):
			pages = append(pages, thing)
		}
	}
	work, page = describe(subject(works, address)), describe(subject(pages, address))
	page.Container = cmp.Or(page.Container, site)
	if work.Type == "article-newspaper" {
		page.Container = cmp.Or(page.Container, work.Publisher)
	}
	return work, page
}

// subject picks the thing that the page is about. Among several that differ, as
// the teasers of a listing do, only one that gives the page's address counts.
func subject(things []jsonld.Thing, address string) jsonld.Thing {
	here := pathOf(address)
	var unplaced []jsonld.Thing
	for _, thing := range things {
		page := thing.At("mainEntityOfPage")
		own := cmp.Or(thing.At("url").Text(), page.At("@id").Text(), page.Text(), thing.At("@id").Text())
		switch {
		case own == "" || strings.HasPrefix(own, "#"):
			unplaced = append(unplaced, thing)
		case pathOf(own) == here:
			return thing
		}
	}
	for _, group := range [][]jsonld.Thing{things, unplaced} {
		if len(group) == 0 {
			continue
		}
		title := titleOf(group[0])
		if !slices.ContainsFunc(group, func(other jsonld.Thing) bool { return titleOf(other) != title }) {
			return group[0]
		}
	}
	return jsonld.Thing{}
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	return strings.Trim(parsed.Path, "/")
}

func titleOf(thing jsonld.Thing) string {
	return cmp.Or(textOf(thing.At("headline")), textOf(thing.At("name")))
}

// textOf undoes the HTML escapes that templates apply to JSON too. A reference that leads nowhere is no text.
func textOf(thing jsonld.Thing) string {
	if text := html.UnescapeString(cmp.Or(thing.At("name").Text(), thing.Text())); !isAddress(text) {
		return text
	}
	return ""
}

func describe(work jsonld.Thing) Item {
	item := Item{
		Type:      workType(work),
		Title:     titleOf(work),
		Author:    authorsOf(work),
		Issued:    firstDate(work.At("datePublished").Text()),
		Publisher: textOf(work.At("publisher")),
		Page:      pageRange(work.At("pageStart").Text(), work.At("pageEnd").Text()),
	}
	for _, member := range []string{"doi", "identifier", "sameAs", "@id"} {
		for _, identifier := range work.At(member).Items() {
			item.DOI = cmp.Or(item.DOI, firstDOI(identifier.At("value").Text(), identifier.Text()))
		}
	}
	// An article is part of an issue, of a volume, of a journal; or of a page, of a site.
	whole := work
	for range 3 {
		whole = whole.At("isPartOf")
		item.Issue = cmp.Or(item.Issue, whole.At("issueNumber").Text())
		item.Volume = cmp.Or(item.Volume, whole.At("volumeNumber").Text())
		if whole.Is("Periodical", "Newspaper", "Blog", "Book", "WebSite") {
			item.Container = cmp.Or(item.Container, textOf(whole.At("name")))
		}
	}
	return item
}

func authorsOf(work jsonld.Thing) []Name {
	authors := work.At("author").Items()
	if len(authors) == 0 {
		authors = work.At("creator").Items()
	}
	var names []Name
	for _, author := range authors {
		family, name := textOf(author.At("familyName")), textOf(author)
		isOrganisation := author.IsKindOf("Organization") || author.Is("Corporation")
		switch {
		case family != "":
			names = append(names, Name{Family: family, Given: textOf(author.At("givenName"))})
		case name != "" && (isOrganisation || name == textOf(work.At("publisher")) && !author.Is("Person")):
			names = append(names, Name{Literal: name})
		default:
			names = append(names, parseNames(name)...)
		}
	}
	return distinct(names)
}
