package cascade

import (
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
)

// Matched is the reply to CSS.getMatchedStylesForNode. The generated type cannot tell that an absent parsedOk means true.
type Matched struct {
	Inline     *style    `json:"inlineStyle"`
	Attributes *style    `json:"attributesStyle"`
	Rules      []match   `json:"matchedCSSRules"`
	Inherited  []Matched `json:"inherited"`
}

type match struct {
	Rule struct {
		Sheet     cdp.StyleSheetID `json:"styleSheetId"`
		Selectors css.SelectorList `json:"selectorList"`
		Nesting   []string         `json:"nestingSelectors"` // the innermost first, as the next two are
		Media     []css.Media      `json:"media"`
		Layers    []css.Layer      `json:"layers"`
		Origin    string           `json:"origin"`
		TreeScope int              `json:"originTreeScopeNodeId"`
		Style     style            `json:"style"`
	} `json:"rule"`
	Selectors []int `json:"matchingSelectors"`
}

type style struct {
	Properties []property       `json:"cssProperties"`
	Range      *css.SourceRange `json:"range"`
}

type property struct {
	Name      string           `json:"name"`
	Value     string           `json:"value"`
	Important bool             `json:"important"`
	Parsed    *bool            `json:"parsedOk"`
	Disabled  bool             `json:"disabled"` // it is in a comment
	Range     *css.SourceRange `json:"range"`
	Longhands []property       `json:"longhandProperties"`
}
