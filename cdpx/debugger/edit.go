package debugger

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/css"

	"github.com/skiff/skiff/cdpx/fault"
)

// Edit is one replacement in a source, checked and not yet made.
type Edit struct {
	Source        *Source
	Before, After string // its whole text

	copies File // the source, and its like in other frames
}

// Draft checks that old occurs just once in a file, as earlier edits have left it.
func (d *Debugger) Draft(ctx context.Context, file File, old, replacement string, mask Mask) (Edit, error) {
	found, err := file.locate(ctx, old, mask, d.editedBody)
	if err != nil {
		return Edit{}, err
	}
	e := Edit{Source: found.source, Before: found.body, After: strings.Replace(found.body, old, replacement, 1), copies: File{found.source}}
	if e.Source.File != "" {
		e.copies, err = d.sourcesWhere(ctx, func(s *Source) bool {
			return s.File == e.Source.File && s.Kind == e.Source.Kind && s.Start == e.Source.Start
		})
	}
	return e, err
}

func (d *Debugger) editedBody(ctx context.Context, s *Source) (string, error) {
	d.mu.Lock()
	edited := s.edited
	d.mu.Unlock()
	if edited != nil {
		return *edited, nil
	}
	return bodyOf(ctx, s)
}

// CheckSyntax refuses an edit that leaves a script unable to load. checked is false for code that
// did not compile as a plain script before either, such as a module or the body of an onclick attribute.
func (e Edit) CheckSyntax(ctx context.Context) (checked bool, err error) {
	s := e.Source.target.session
	problem, err := syntaxError(ctx, s, e.After)
	if problem == "" {
		return true, err
	}
	if earlier, err := syntaxError(ctx, s, e.Before); earlier != "" || err != nil {
		return false, err
	}
	return true, fault.New(fault.InvalidArgument, "the script would not parse, so nothing was changed: %s", problem).
		Then("Correct the new text.")
}

// Apply changes a stylesheet at once. V8 cannot change a script that it has loaded,
// so for one this only notes the text that later edits build on.
func (d *Debugger) Apply(ctx context.Context, e Edit) error {
	for _, s := range e.copies {
		if s.Kind == Script {
			d.mu.Lock()
			s.edited = &e.After
			d.mu.Unlock()
			continue
		}
		_, err := ask(ctx, s.target.session, css.SetStyleSheetText, css.SetStyleSheetTextParams{StyleSheetID: s.sheet, Text: e.After})
		if err != nil && (s == e.Source || !gone(err)) {
			return err
		}
	}
	return nil
}

// ForgetEdits has later edits build on the scripts as they were loaded.
func (d *Debugger) ForgetEdits() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range d.sources.all {
		s.edited = nil
	}
}
