package source

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/skiff/skiff/extract/internal/dom"
)

// The values of white-space-collapse that are told apart.
const (
	collapse       = "collapse"
	preserve       = "preserve"
	preserveBreaks = "preserve-breaks"
)

// A look is what the walk takes from an element's style. It mirrors lookOf in js/fetch/study.js.
type look struct {
	Display      string `json:"display"` // empty if nothing in it is read
	Space        string `json:"space"`
	Before       string `json:"before"`
	After        string `json:"after"`
	Raised       string `json:"raised"`  // super or sub
	Overlay      string `json:"overlay"` // consent or dialog
	Veiled       bool   `json:"veiled"`  // its own text is not read
	Code         bool   `json:"code"`    // a block of code starts here
	Line         bool   `json:"line"`    // of code, with no margin to part it from the next
	Struck       bool   `json:"struck"`
	Across       bool   `json:"across"` // its children lie side by side
	Floats       bool   `json:"floats"`
	Unselectable bool   `json:"unselectable"`
	Varies       bool   `json:"varies"` // like elements do not all look alike
}

func (l *look) isBlock() bool {
	return !strings.HasPrefix(l.Display, "inline") && l.Display != "contents" && !strings.HasPrefix(l.Display, "ruby")
}

func (l *look) arranges() bool {
	return strings.HasSuffix(l.Display, "flex") || strings.HasSuffix(l.Display, "grid")
}

// A context is what an element is inside, as bits. It mirrors Within in js/fetch/study.js.
type context uint8

const (
	inRow context = 1 << iota // of a flex box or a grid, which makes a block of it
	inCode
	inPreserved // white space
	inFolded    // a closed details
	inVeiled
	inCell // directly
)

// inside returns the context of n's children.
func (c context) inside(n *html.Node, l *look) context {
	return c&(inCode|inFolded) | inRow.when(l.arranges()) | inCode.when(l.Code) | inPreserved.when(l.Space != collapse) |
		inFolded.when(n.DataAtom == atom.Details && !has(n, "open")) | inVeiled.when(l.Veiled) | inCell.when(n.DataAtom == atom.Td)
}

func (c context) when(holds bool) context {
	if holds {
		return c
	}
	return 0
}

// isOdd reports whether rules that say nothing elsewhere, such as a font or a colour, may decide a look here.
func (c context) isOdd() bool { return c&inVeiled != 0 || c&(inPreserved|inCode) == inPreserved }

// displays has the elements whose look the HTML standard settles.
var displays = sync.OnceValue(func() map[string]string {
	byTag := map[string]string{}
	for display, tags := range map[string]string{
		"inline": "a abbr acronym b bdi bdo big br cite code data del dfn em font i img ins kbd label mark picture q s samp small source " +
			"span strike strong sub sup svg time tt u var wbr script style link meta title base noscript template area map",
		"block": "html head body address article aside blockquote center dd details dir div dl dt fieldset figcaption figure footer form " +
			"h1 h2 h3 h4 h5 h6 header hgroup legend main menu nav ol p pre search section summary ul li",
		"inline-block": "button input select textarea",
		"table":        "table",
		"table-row":    "thead tbody tfoot tr colgroup col caption",
		"table-cell":   "td th",
	} {
		for tag := range strings.FieldsSeq(tags) {
			byTag[tag] = display
		}
	}
	return byTag
})

// styling are the attributes that can change a look with no style sheet.
var styling = []string{"style", "hidden", "popover", "color", "bgcolor", "text", "contenteditable"}

// Sampling says which elements the browser is to describe. It mirrors the type of that name in js/fetch/study.js.
type Sampling struct {
	PlainTags  []string `json:"plainTags"`
	Attributes []string `json:"attributes"`
}

// NewSampling returns what Styles.Learn needs an observation to cover.
func NewSampling() Sampling { return Sampling{slices.Collect(maps.Keys(displays())), styling} }

// plainLook returns the look of an element that nothing styles, whose parent has that white space.
func plainLook(n *html.Node, display string, in context, space string) look {
	l := look{Display: display, Space: space, Veiled: in&inVeiled != 0}
	if in&inRow != 0 && !l.isBlock() {
		l.Display = "block"
	}
	switch n.DataAtom {
	case atom.Pre:
		l.Space, l.Code = preserve, in&inCode == 0
	case atom.S, atom.Del, atom.Strike:
		l.Struck = true
	default:
	}
	return l
}

// hidesItself reports whether the markup alone says that n is not shown.
func hidesItself(n *html.Node) bool {
	style := strings.ToLower(strings.ReplaceAll(dom.Attr(n, "style"), " ", ""))
	return has(n, "hidden") && dom.Attr(n, "hidden") != "until-found" || has(n, "popover") || n.DataAtom == atom.Dialog && !has(n, "open") ||
		strings.Contains(style, "display:none") || strings.Contains(style, "visibility:hidden")
}

// appendStyling appends those of attributes that may change a look.
func appendStyling(key []byte, attributes []html.Attribute) []byte {
	for _, name := range styling {
		for _, a := range attributes {
			if a.Key == name && (name != "style" || !onlyArranges(a.Val)) {
				key = append(append(append(append(key, ' '), name...), '='), a.Val...)
			}
		}
	}
	return key
}

// onlyArranges reports whether the declarations of a style attribute can neither hide text nor mark it.
func onlyArranges(style string) bool {
	for declaration := range strings.SplitSeq(style, ";") {
		name, value, _ := strings.Cut(declaration, ":")
		family, _, _ := strings.Cut(strings.TrimSpace(name), "-")
		value = strings.TrimSpace(value)
		switch {
		case family == "", family == "list", family == "padding", family == "border":
		case slices.Contains([]string{"text-align", "font-weight", "font-style", "clear"}, strings.TrimSpace(name)):
		case family == "vertical" && slices.Contains([]string{"top", "middle", "bottom"}, value):
		case family == "margin" && !strings.Contains(value, "-"):
		case slices.Contains([]string{"width", "height", "max", "min", "columns"}, family) &&
			!strings.HasPrefix(value, "0") && !strings.HasPrefix(value, "1px"):
		default:
			return false
		}
	}
	return true
}
