package locate

import (
	"context"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// partRank is the rank of a match that is only a part of its element's text.
const partRank = 2

// byText returns what shows l's text in top and its frames, or has it for a name.
func byText(
	ctx context.Context, r *read.Reader, snapshot *outline.Snapshot, top *read.Document, l Locator, hiddenToo bool,
) ([]read.Found, error) {
	text, fit := l.words(), l.fit()
	var matches []read.Found
	for _, d := range top.WithFrames() {
		if content, isPDF := d.PDFText(); isPDF && holds(content, text, fit) {
			matches = append(matches, read.Found{Role: "text", Name: text, Visible: true, Rank: partRank, Doc: d})
			continue
		}
		shown, err := cdpx.Run[[]read.Found](ctx, d, "findText", text, hiddenToo, fit)
		if err != nil && (d == top || ctx.Err() != nil) {
			return nil, err
		}
		for _, f := range shown {
			f.Doc = d
			matches = append(matches, f)
		}
	}
	matches = append(matches, namedLike(r, snapshot, top, text, fit, matches)...)
	if l.Exact {
		matches = slices.DeleteFunc(matches, func(f read.Found) bool { return f.Rank > 0 })
	}
	if len(matches) > 0 && !hiddenToo {
		best := slices.MinFunc(matches, func(a, b read.Found) int { return a.Rank - b.Rank }).Rank
		matches = slices.DeleteFunc(matches, func(f read.Found) bool { return f.Rank > best })
	}
	return matches, nil
}

// namedLike returns the elements whose name holds text without showing it, such as icons.
func namedLike(r *read.Reader, snapshot *outline.Snapshot, top *read.Document, text string, fit wordFit, shown []read.Found) []read.Found {
	const mostNamed = 200
	var matches []read.Found
	for n := range snapshot.Root.Elements() {
		rank := slices.Index([]bool{n.Name == text, strings.EqualFold(n.Name, text), holds(n.Name, text, fit)}, true)
		d := r.DocumentOf(n)
		if rank < 0 || !d.Within(top) || len(matches) >= mostNamed && rank > 0 {
			continue
		}
		// What takes its name from text on show is found through that text, as is the item around a control.
		visibly := n.Echoed || !outline.IsControl(n.Role) && n.Role != "image" || n.Role == "clickable"
		isFound := func(f read.Found) bool {
			return f.Doc == d && (f.ID == n.ID || f.Rank <= rank && (visibly || n.At(outline.Ref{Doc: n.Doc, ID: f.ID}) != nil))
		}
		if !slices.ContainsFunc(shown, isFound) {
			matches = append(matches, read.Found{ID: n.ID, Role: n.Role, Name: n.Name, Visible: true, Rank: rank, Doc: d})
		}
	}
	return matches
}
