// Package integrity finds the marks of a page that failed to render: server
// errors, stack traces, template tokens and JavaScript's words for a missing value.
package integrity

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/skiff/skiff/extract/internal/dom"
)

// The rules that a finding can break.
const (
	ServerError   = "server-error"
	StackTrace    = "stack-trace"
	TemplateToken = "template-token"
	BrokenValue   = "broken-value"
)

// The kinds of passage that are not running text.
const (
	label        = "label" // a heading, link, cell or list item
	preformatted = "preformatted"
	field        = "field" // the value of a form control
)

const (
	contextBytes = 60  // of an excerpt, on each side
	sentenceSpan = 300 // how far a sentence is followed, on each side
	bareBytes    = 400 // a page with less text than this has no content around an error's title
	// sentenceWords is the least that it takes to say something about a token.
	sentenceWords = 4
)

// Passage is one block of the text on show. Code samples are not among them.
type Passage struct {
	Text string
	Kind string
}

// Finding is one mark of a broken page.
type Finding struct {
	Rule string `json:"rule"`
	Text string `json:"text"` // the mark, with the words around it
}

// Inspector holds the compiled rules. It is safe for concurrent use.
type Inspector struct{ patterns }

// New compiles the rules.
func New() *Inspector { return &Inspector{compile()} }

// Inspect judges one document, served with status.
func (in *Inspector) Inspect(status int, passages []Passage) (found []Finding) {
	if status >= http.StatusInternalServerError {
		found = append(found, Finding{ServerError, fmt.Sprintf("HTTP %d", status)})
	}
	size := 0
	for _, p := range passages {
		size += len(p.Text)
	}
	for i, p := range passages {
		p.Text = strings.TrimSpace(strings.ReplaceAll(p.Text, "\u00a0", " ")) // error pages indent with &nbsp;
		switch {
		case p.Kind == field: // anything more may be what a person typed
			if in.value.FindString(p.Text) == p.Text && p.Text != "" {
				found = append(found, Finding{BrokenValue, p.Text})
			}
		case p.Kind == preformatted && i > 0 && in.introducesSample(passages[i-1]):
		case in.errorTitle.MatchString(p.Text):
			if p.Kind != label || size < bareBytes && !slices.ContainsFunc(passages, in.explains) {
				found = append(found, Finding{ServerError, excerpt(p.Text, 0, 0)})
			}
		default:
			found = append(found, in.inspectText(p.Text)...)
		}
	}
	return found
}

func (in *Inspector) inspectText(text string) (found []Finding) {
	if at := in.trace.FindStringIndex(text); at != nil {
		return []Finding{{StackTrace, excerpt(text, at[0], at[1])}}
	}
	if at := in.errorLine.FindStringIndex(text); at != nil {
		return []Finding{{ServerError, excerpt(text, at[0], at[1])}}
	}
	for _, at := range in.token.FindAllStringIndex(text, -1) {
		if !in.mentioned(text, at[0], at[1]) {
			found = append(found, Finding{TemplateToken, excerpt(text, at[0], at[1])})
		}
	}
	for _, at := range in.value.FindAllStringIndex(text, -1) {
		if !in.mentioned(text, at[0], at[1]) {
			found = append(found, Finding{BrokenValue, excerpt(text, at[0], at[1])})
		}
	}
	return found
}

// introducesSample reports whether p is a sentence that leads to an example, and not to a failure.
func (in *Inspector) introducesSample(p Passage) bool {
	return p.Kind != preformatted && len(strings.Fields(p.Text)) >= sentenceWords && !in.apology.MatchString(p.Text)
}

// explains reports whether p is prose about programming.
func (in *Inspector) explains(p Passage) bool {
	return in.introducesSample(p) && in.jargon.MatchString(p.Text)
}

// mentioned reports whether text[start:end] is talked about, or is a word of its sentence.
func (in *Inspector) mentioned(text string, start, end int) bool {
	before, after := text[max(start-sentenceSpan, 0):start], text[end:min(end+sentenceSpan, len(text))]
	if stops := in.fullStop.FindAllStringIndex(before, -1); stops != nil {
		before = before[stops[len(stops)-1][1]:]
	}
	if stop := in.fullStop.FindStringIndex(after); stop != nil {
		after = after[:stop[0]]
	}
	if text[start:end] == "undefined" && (in.beforeAdjective.MatchString(before) || in.afterAdjective.MatchString(after)) {
		return true
	}
	rest := before + " " + after
	if len(strings.Fields(rest)) < sentenceWords-1 || strings.HasSuffix(strings.TrimSpace(before), ":") && strings.TrimSpace(after) == "" {
		return false // too short for a remark, or a label and its value
	}
	return in.citing.MatchString(before) || in.jargon.MatchString(rest)
}

func excerpt(text string, start, end int) string {
	around := text[max(start-contextBytes, 0):min(end+contextBytes, start+sentenceSpan, len(text))]
	return dom.Squeeze(strings.ToValidUTF8(around, ""))
}
