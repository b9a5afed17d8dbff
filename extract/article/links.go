package article

import (
	"slices"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/address"
)

// resolve returns the address that a browser makes of a link, less any user name and password, or "" if it leads nowhere.
func resolve(base address.Base, link string) string {
	link = strings.TrimSpace(link)
	if link == "" || link == "#" {
		return ""
	}
	target := base.Resolve(link)
	if scheme, _, _ := strings.Cut(target, ":"); slices.Contains([]string{"javascript", "data", "blob", "vbscript"}, scheme) {
		return ""
	}
	return target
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
