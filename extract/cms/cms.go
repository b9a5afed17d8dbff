// Package cms names the system that published a page. Only what the system
// itself writes counts as evidence; what an author can mention, link to or embed does not.
package cms

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

// system lists the traces of one product. Each list is parted by spaces, and in lower case.
type system struct {
	name    string // also how its generator tag starts
	headers string // names of response headers
	assets  string // parts of the address of a script or a style sheet
	marks   string // data attributes, and name=value for ids and meta names
}

var systems = [...]system{
	{name: "WordPress", assets: "/wp-content/themes/ /wp-content/plugins/ /wp-includes/", marks: "rel=https://api.w.org/"},
	{
		name: "Drupal", headers: "x-drupal-cache x-drupal-dynamic-cache", marks: "data-drupal-selector data-drupal-link-system-path",
		assets: "/misc/drupal.js /sites/default/files/css/ /sites/default/files/js/",
	},
	{
		name: "Shopify", headers: "x-shopid x-shopify-stage", assets: "/cdn/shop/t/ //cdn.shopify.com/s/files/",
		marks: "name=shopify-checkout-api-token name=shopify-digital-wallet id=shopify-features",
	},
	{name: "Ghost", headers: "x-ghost-cache-status", marks: "data-ghost"},
	{name: "MediaWiki", assets: "modules=startup& modules=site.styles&", marks: "id=mw-content-text"},
	{name: "Wix", headers: "x-wix-request-id", assets: "//static.parastorage.com/", marks: "id=wix-viewer-model id=wix-warmup-data"},
	{name: "Squarespace", assets: "//assets.squarespace.com/universal/ //static1.squarespace.com/static/versioned-site-css/"},
	{name: "Webflow", marks: "data-wf-site data-wf-page"},
	{name: "Joomla", assets: "/media/system/js/core /media/jui/"},
	{name: "TYPO3", assets: "/typo3temp/ /typo3conf/"},
	{name: "Magento", headers: "x-magento-tags x-magento-cache-debug", marks: "data-mage-init type=text/x-magento-init"},
	{name: "Adobe Experience Manager", assets: "/etc.clientlibs/"},
	{name: "Substack", assets: "//substackcdn.com/bundle/"},
	{name: "HubSpot", headers: "x-hs-content-id"},
	{name: "Confluence", headers: "x-confluence-request-time", marks: "name=confluence-request-time"},
	{name: "BigCommerce", assets: ".bigcommerce.com/s-"},
	{name: "Weebly", assets: ".editmysite.com/"},
	{name: "Blogger"}, {name: "Contao"}, {name: "Craft CMS"}, {name: "Discourse"}, {name: "Docusaurus"}, {name: "DokuWiki"},
	{name: "Eleventy"}, {name: "Framer"}, {name: "Gatsby"}, {name: "GitBook"}, {name: "Hexo"}, {name: "Hugo"}, {name: "Jekyll"},
	{name: "MkDocs"}, {name: "Plone"}, {name: "PrestaShop"}, {name: "Sitefinity"}, {name: "SPIP"}, {name: "VitePress"},
}

// Detect returns the name of the system, or "" without evidence. Either argument may be nil.
func Detect(doc *html.Node, header http.Header) string {
	generators := slices.Concat(dom.MetaOf(doc).All("generator"),
		header.Values("X-Generator"), header.Values("X-Powered-By"), header.Values("Powered-By"))
	assets, marks := tracesIn(doc)
	// What a page declares outranks what it loads, which another system may serve.
	for _, shows := range []func(system) bool{
		func(s system) bool { return slices.ContainsFunc(generators, s.isNamedBy) },
		func(s system) bool { return anyOf(s.headers, func(name string) bool { return header.Get(name) != "" }) },
		func(s system) bool { return anyOf(s.marks, func(mark string) bool { return marks[mark] }) },
		func(s system) bool {
			return anyOf(s.assets, func(part string) bool { return strings.Contains(assets, part) })
		},
	} {
		if at := slices.IndexFunc(systems[:], shows); at >= 0 {
			return systems[at].name
		}
	}
	return ""
}

func anyOf(list string, holds func(string) bool) bool {
	return slices.ContainsFunc(strings.Fields(list), holds)
}

// isNamedBy accepts "Ghost 5.8" and "Wix.com Website Builder", but not "Ghostwriter".
func (s system) isNamedBy(generator string) bool {
	rest, found := strings.CutPrefix(strings.ToLower(generator), strings.ToLower(s.name))
	return found && (rest == "" || rest[0] < 'a' || rest[0] > 'z')
}

func tracesIn(doc *html.Node) (assets string, marks map[string]bool) {
	var addresses strings.Builder
	marks = map[string]bool{}
	for n := range dom.Elements(doc) {
		switch {
		case n.Data == "script":
			addresses.WriteString(dom.Attr(n, "src") + " ")
		case n.Data == "link" && strings.Contains(dom.Attr(n, "rel"), "stylesheet"):
			addresses.WriteString(dom.Attr(n, "href") + " ")
		}
		isMachinery := n.Data == "meta" || n.Data == "link" || n.Data == "script" || n.Data == "div"
		for _, a := range n.Attr {
			if strings.HasPrefix(a.Key, "data-") {
				marks[a.Key] = true
			}
			if isMachinery && slices.Contains([]string{"id", "name", "rel", "type"}, a.Key) {
				marks[a.Key+"="+strings.ToLower(a.Val)] = true
			}
		}
	}
	return strings.ToLower(addresses.String()), marks
}
