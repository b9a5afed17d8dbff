// Package cascade orders the declarations that match an element as the browser does. It needs no browser.
package cascade

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
)

// Rule is a block of declarations that applies to an element.
type Rule struct {
	Selector string           // the part that matches, or what the block is if it has none
	Sheet    cdp.StyleSheetID // empty for an element's own attributes
	Range    *css.SourceRange
	Default  bool // it is the browser's

	layer string // rules that share one compete by their order alone, even when important
}

// Declaration is one property and value, as written.
type Declaration struct {
	*Rule
	Name, Value string
	Important   bool
	Index       int // within its rule

	longhands []string // physical ones
	rank      int
}

// Cascade is the declarations for an element, then for each of its ancestors, the strongest first.
type Cascade struct {
	levels [][]*Declaration
	flow   Flow
}

// New orders what CSS.getMatchedStylesForNode has found.
func New(matched Matched, flow Flow) Cascade {
	c := Cascade{flow: flow}
	for _, level := range append([]Matched{matched}, matched.Inherited...) {
		c.levels = append(c.levels, c.ordered(level))
	}
	return c
}

// ordered takes rules as the browser lists them, which is the weakest first if nothing is important.
func (c Cascade) ordered(level Matched) (all []*Declaration) {
	for _, match := range level.Rules {
		all = append(all, c.declared(ruleOf(match), &match.Rule.Style)...)
	}
	authored := slices.IndexFunc(all, func(d *Declaration) bool { return !d.Default })
	if authored < 0 {
		authored = len(all)
	}
	all = slices.Insert(all, authored, c.declared(&Rule{Selector: "HTML attributes"}, level.Attributes)...)
	all = append(all, c.declared(&Rule{Selector: "style attribute", layer: inlineLayer}, level.Inline)...)

	// Importance reverses the order of layers, but leaves the style attribute above the author's.
	layers := []string{defaultLayer, inlineLayer}
	for _, d := range all {
		if !slices.Contains(layers, d.layer) {
			layers = append(layers, d.layer)
		}
		if d.Important {
			d.rank = len(all) + 2 - slices.Index(layers, d.layer)
		}
	}
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b *Declaration) int { return b.rank - a.rank })
	return all
}

const (
	defaultLayer, inlineLayer = "default", "inline"
	// longestSelector ends the spelling out of nested selectors, each level of which can double them.
	longestSelector = 200
)

func ruleOf(m match) *Rule {
	source := m.Rule
	r := &Rule{Selector: source.Selectors.Text, Sheet: source.Sheet, Range: source.Style.Range, Default: source.Origin == "user-agent"}
	if len(m.Selectors) > 0 && m.Selectors[0] < len(source.Selectors.Selectors) {
		first := source.Selectors.Selectors[m.Selectors[0]]
		r.Selector, r.Range = first.Text, cmp.Or(first.Range, r.Range)
	}
	for _, outer := range source.Nesting {
		if len(r.Selector) < longestSelector {
			r.Selector = strings.ReplaceAll(cmp.Or(r.Selector, "&"), "&", outer)
		}
	}
	for _, media := range source.Media {
		r.Selector = "@media " + media.Text + " " + r.Selector
	}
	if r.layer = strconv.Itoa(source.TreeScope); r.Default {
		r.layer = defaultLayer
	}
	for _, layer := range source.Layers {
		r.layer += " " + layer.Text
	}
	return r
}

// declared returns a block's valid declarations. The browser lists those that were written, with their
// places, and then what it made of them. Only the latter exist for a rule that has no text.
func (c Cascade) declared(rule *Rule, style *style) (all []*Declaration) {
	if style == nil {
		return nil
	}
	written := slices.ContainsFunc(style.Properties, func(p property) bool { return p.Range != nil })
	for i, p := range style.Properties {
		if written && (p.Range == nil || p.Disabled || p.Parsed != nil && !*p.Parsed) {
			continue
		}
		value := strings.TrimSpace(strings.TrimSuffix(p.Value, "!important"))
		d := &Declaration{Rule: rule, Name: p.Name, Value: value, Important: p.Important, Index: i}
		if len(p.Longhands) == 0 {
			d.longhands = []string{c.flow.physical(p.Name)}
		}
		for _, longhand := range p.Longhands {
			d.longhands = append(d.longhands, c.flow.physical(longhand.Name))
		}
		all = append(all, d)
	}
	return all
}

func (d *Declaration) sets(longhand string) bool {
	return slices.Contains(d.longhands, longhand) || d.Name == "all" && !strings.HasPrefix(longhand, "--")
}

// Contest is a declaration that sets a property, and those that it beats.
type Contest struct {
	Winner    *Declaration
	Beaten    []*Declaration
	Inherited bool // it is an ancestor's
}

// Decide returns the declarations that set some longhands, each once. There are none for an initial value.
func (c Cascade) Decide(longhands []string) (contests []Contest) {
	for _, longhand := range longhands {
		found := c.decide(c.flow.physical(longhand))
		known := slices.IndexFunc(contests, func(other Contest) bool { return other.Winner == found.Winner })
		switch {
		case found.Winner == nil:
		case known < 0:
			contests = append(contests, found)
		default:
			fresh := slices.DeleteFunc(found.Beaten, func(d *Declaration) bool { return slices.Contains(contests[known].Beaten, d) })
			contests[known].Beaten = append(contests[known].Beaten, fresh...)
		}
	}
	return contests
}

func (c Cascade) decide(longhand string) Contest {
	var last Contest // one that defers to an ancestor, which is all there is to say if none sets the property
	for height, level := range c.levels {
		rivals := slices.DeleteFunc(slices.Clone(level), func(d *Declaration) bool { return !d.sets(longhand) })
		if len(rivals) == 0 && !isInherited(longhand) {
			break
		}
		if len(rivals) == 0 {
			continue
		}
		last = Contest{Winner: rivals[0], Beaten: append(last.Beaten, rivals[1:]...), Inherited: height > 0}
		if value := rivals[0].Value; value != "inherit" && (value != "unset" || !isInherited(longhand)) {
			break
		}
	}
	return last
}

// Own returns the author's declarations for the element itself, the strongest first.
func (c Cascade) Own() []*Declaration {
	return slices.DeleteFunc(slices.Clone(c.levels[0]), func(d *Declaration) bool { return d.Default })
}

// IsBeaten reports whether stronger declarations for the element set all that d does.
func (c Cascade) IsBeaten(d *Declaration) bool {
	stronger := c.levels[0][:slices.Index(c.levels[0], d)]
	return !slices.ContainsFunc(d.longhands, func(longhand string) bool {
		return !slices.ContainsFunc(stronger, func(rival *Declaration) bool { return rival.sets(longhand) })
	})
}
