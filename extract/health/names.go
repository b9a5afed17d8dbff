package health

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

const frameNames = "site-header masthead topbar top-bar navbar nav menu sidebar footer site-footer comments comments-area newsletter" +
	" cookie-banner cookie-consent cookie-notice onetrust-consent-sdk cybotcookiebotdialog didomi-host"

// A naming is what an element's id and classes say that it is.
type naming struct {
	frame, header, paywall bool
	interstitial, captcha  string // vendors
}

// namings remembers what each class attribute says, since a page repeats a few of them.
type namings map[string]naming

func (known namings) of(n *html.Node) naming {
	id, class := dom.Attr(n, "id"), dom.Attr(n, "class")
	if id != "" {
		return namingOf(id + " " + class)
	}
	found, seen := known[class]
	if !seen {
		found = namingOf(class)
		known[class] = found
	}
	return found
}

func namingOf(names string) (found naming) {
	for name := range strings.FieldsSeq(strings.ToLower(names)) {
		found.frame = found.frame || among(frameNames, name)
		found.header = found.header || name == "header"
		found.paywall = found.paywall || namesPaywall(name)
		found.interstitial = cmp.Or(found.interstitial, vendorNamed(interstitials[:], name))
		found.captcha = cmp.Or(found.captcha, vendorNamed(captchas[:], name))
	}
	return found
}

func vendorNamed(traces []trace, name string) string {
	if at := slices.IndexFunc(traces, func(t trace) bool { return among(t.names, name) }); at >= 0 {
		return traces[at].vendor
	}
	return ""
}
