// Package inspect says why an element looks and behaves as it does: its box, what hides or covers it, its rules and its listeners.
package inspect

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/sourcemap"
)

// examined mirrors the result of examineElement in element.js.
type examined struct {
	Box       string  `json:"box"`
	Causes    []cause `json:"causes"`
	Overflows []cause `json:"overflows"`
	Lineage   []int   `json:"lineage"` // the element, then its ancestors
}

// cause mirrors Cause in causes.js.
type cause struct {
	Text       string   `json:"text"`
	Culprit    int      `json:"culprit"`
	Properties []string `json:"properties"`
}

// inspection is the work of one call in one document.
type inspection struct {
	page    *cdpx.Page
	doc     *read.Document
	subject int
	mapper  *sourcemap.Mapper
	sheets  map[cdp.StyleSheetID]*css.StyleSheetHeader
	lines   *[]string
}

// Element returns the report on an element, and its frame. With properties, the report gives their rules in place of all.
func Element(
	ctx context.Context, r *read.Reader, mapper *sourcemap.Mapper, target locate.Locator, properties []string,
) (report, frame string, err error) {
	var lines []string
	err = r.Page.Use(ctx, func(ctx context.Context) error {
		snapshot, err := r.Refresh(ctx)
		if err != nil {
			return err
		}
		el, err := locate.One(ctx, r, snapshot, target)
		if err != nil {
			return err
		}
		frame = el.Doc.Frame.Label
		return (&inspection{page: r.Page, doc: el.Doc, subject: el.ID, mapper: mapper, lines: &lines}).report(ctx, properties)
	})
	return strings.Join(lines, "\n"), frame, err
}

func (in *inspection) report(ctx context.Context, properties []string) error {
	found, err := in.examine(ctx)
	if err != nil {
		return err
	}
	in.subject = found.Lineage[0] // a text's element
	name, err := in.name(ctx, in.subject)
	if err != nil {
		return err
	}
	in.say("%s: %s", name, found.Box)
	if err := in.explain(ctx, append(found.Causes, found.Overflows...)); err != nil {
		return err
	}
	if err := in.explainFrames(ctx); err != nil {
		return err
	}
	err = in.withSheets(ctx, func() error {
		if len(properties) > 0 {
			return in.sayProperties(ctx, properties)
		}
		return in.sayRules(ctx)
	})
	if err != nil {
		return err
	}
	return in.sayListeners(ctx, found.Lineage)
}

func (in *inspection) examine(ctx context.Context) (*examined, error) {
	if err := in.doc.Load(ctx, "inspect"); err != nil {
		return nil, err
	}
	found, err := cdpx.Run[*examined](ctx, in.doc, "examineElement", in.subject)
	if err == nil && found == nil {
		err = cdpx.PageChanged()
	}
	return found, err
}

// explain says what is wrong, with the rules that make it so.
func (in *inspection) explain(ctx context.Context, causes []cause) error {
	if len(causes) == 0 {
		return nil
	}
	return in.withSheets(ctx, func() (err error) {
		for _, c := range causes {
			name := "it"
			if c.Culprit != in.subject {
				if name, err = in.name(ctx, c.Culprit); err != nil {
					return err
				}
			}
			in.say("%s", strings.Replace(c.Text, "%", name, 1))
			if err := in.sayCulprit(ctx, c); err != nil {
				return err
			}
		}
		return nil
	})
}

// explainFrames says what hides or covers the frames that the element is in.
func (in *inspection) explainFrames(ctx context.Context) error {
	for d := in.doc; d.Outer != nil; d = d.Outer {
		around := &inspection{page: in.page, doc: d.Outer, subject: d.OwnerID, mapper: in.mapper, lines: in.lines}
		found, err := around.examine(ctx)
		if err != nil {
			return err
		}
		around.subject = 0 // here, "it" is not the frame
		if len(found.Causes) > 0 {
			in.say("as for its frame %s:", d.Frame.Label)
		}
		if err := around.explain(ctx, found.Causes); err != nil {
			return err
		}
	}
	return nil
}

// say adds a line to the report. Whatever it holds of the page's cannot start another.
func (in *inspection) say(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	indent := text[:len(text)-len(strings.TrimLeft(text, " "))]
	*in.lines = append(*in.lines, indent+strings.Join(strings.Fields(text), " "))
}

// name gives an element's uid and tag. Its text is added for the subject, and where it has no id or class to tell it by.
func (in *inspection) name(ctx context.Context, id int) (string, error) {
	mention, err := in.doc.Mention(ctx, id)
	if tag, _, _ := strings.Cut(mention.Text, ` "`); id != in.subject && strings.ContainsAny(tag, "#.") {
		mention.Text = tag
	}
	return mention.UID + " " + mention.Text, err
}

// place writes a position, less the origin if that is the document's own.
func (in *inspection) place(at sourcemap.Position) string {
	if here, err := url.Parse(in.doc.Frame.URL()); err == nil {
		if path, ours := strings.CutPrefix(at.File, here.Scheme+"://"+here.Host+"/"); ours {
			at.File = "/" + path
		}
	}
	return at.String()
}

// shortened masks text before it cuts it, so that no secret is split.
func shortened(ctx context.Context, text string) string {
	const longest = 100
	if mask, masking := cdpx.MaskOf(ctx); masking {
		text = mask.Text(text)
	}
	return outline.Shorten(text, longest)
}
