package article

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
)

// resolve returns the address that a browser makes of a link, less any user name
// and password, or "" if it leads nowhere. base is nil if the page has none.
func resolve(base *whatwg.Url, address string) string {
	address = strings.TrimSpace(address)
	parse := whatwg.Parse
	if base != nil {
		parse = base.Parse
	}
	target, err := parse(address)
	if err != nil || address == "" || address == "#" {
		return ""
	}
	if slices.Contains([]string{"javascript", "data", "blob", "vbscript"}, target.Scheme()) {
		return ""
	}
	target.SetUsername("")
	target.SetPassword("")
	return target.Href(false)
}

// verbatim is a converter's context in which addresses stay as they are. Its own encodes every query anew.
type verbatim struct{ converter.Context }

// renderVerbatim hands a node back to the other renderers, in that context.
func renderVerbatim(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	if _, already := ctx.(verbatim); already {
		return converter.RenderTryNext
	}
	ctx.RenderNodes(verbatim{ctx}, w, n)
	return converter.RenderSuccess
}

func (v verbatim) WithValue(key, value any) converter.Context {
	return verbatim{v.Context.WithValue(key, value)}
}

// AssembleAbsoluteURL writes an address as a destination that CommonMark reads back unchanged.
func (verbatim) AssembleAbsoluteURL(_ converter.Context, _, address string) string {
	address = destinationEscaper.Replace(address)
	if strings.Contains(address, " ") || !isBalanced(address) {
		return "<" + address + ">"
	}
	return address
}

// A bar would end a table's cell.
var destinationEscaper = strings.NewReplacer(`\`, `\\`, "<", `\<`, ">", `\>`, "|", `\|`)

func isBalanced(address string) bool {
	open := 0
	for _, r := range address {
		switch r {
		case '(':
			open++
		case ')':
			open--
		}
		if open < 0 {
			return false
		}
	}
	return open == 0
}
