package form

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

const (
	// mostListedOptions bounds the options that an error lists.
	mostListedOptions = 40
	// mostListScrolls bounds the search through a list that draws only the options in view.
	mostListScrolls = 300
	// listLimit is how long a list may take to open or to filter, which often follows a debounce and a request.
	listLimit = 2500 * time.Millisecond
)

// option is one choice of a native or a custom list.
type option struct {
	ID       int    `json:"id"`
	Label    string `json:"label"`
	Value    string `json:"value"`
	Selected bool   `json:"selected"`
	Disabled bool   `json:"disabled"`

	// The rest are for a custom list.
	node       *outline.Node
	title      string // its first words, where a description follows
	showsTicks bool   // it would be seen to be selected
}

// SelectOptions chooses options by label or value, in a native select or a
// custom list, and returns their labels.
func SelectOptions(
	ctx context.Context, r *read.Reader, l locate.Locator, wanted []string, options action.Options,
) (outcome action.Outcome, filled Filled, err error) {
	outcome, err = action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		return a.Attempt(ctx, l, func(located read.Element) error {
			el, f, err := located.Field(ctx)
			if err != nil {
				return err
			}
			filled = Filled{Label: el.Label, Kind: f.Kind, el: el}
			a.AfterSettling = func(ctx context.Context) error { return verify(ctx, a, &filled) }
			return choose(ctx, a, &filled, f, wanted, awaitOptions)
		})
	})
	return outcome, filled, err
}

// choose selects the wanted options of a field, and records their labels.
func choose(ctx context.Context, a *action.Action, filled *Filled, f read.Field, wanted []string, patience listPatience) (err error) {
	var labels []string
	if f.Kind == "select" {
		labels, err = chooseNative(ctx, a, filled.el, f, wanted)
	} else {
		labels, err = chooseCustom(ctx, a, filled, wanted, patience)
	}
	filled.wanted = strings.Join(labels, ", ")
	filled.Value = filled.wanted
	return err
}

func chooseCustom(
	ctx context.Context, a *action.Action, filled *Filled, wanted []string, patience listPatience,
) (labels []string, err error) {
	if len(wanted) == 0 {
		return nil, fault.New(fault.InvalidArgument, "no option is named").Then("Pass the label or value of at least one.")
	}
	if filled.former, err = cdpx.Run[string](ctx, filled.el.Doc, "choiceShownById", filled.el.ID); err != nil {
		return nil, err
	}
	if labels, err = chooseEach(ctx, a, filled, wanted, patience); err != nil || len(labels) > 1 || labels[0] != filled.former {
		return labels, err
	}
	// In some lists a click on the present choice takes it away, and nothing tells them from the others beforehand.
	if shown, err := cdpx.Run[string](ctx, filled.el.Doc, "choiceShownById", filled.el.ID); err != nil || strings.Contains(shown, labels[0]) {
		return labels, filled.el.Doc.IgnoreMovedOn(err)
	}
	if _, _, err := filled.el.Field(ctx); err != nil {
		return labels, read.IgnoreObstacle(err)
	}
	return chooseEach(ctx, a, filled, wanted, patience)
}

func chooseEach(ctx context.Context, a *action.Action, filled *Filled, wanted []string, patience listPatience) (labels []string, _ error) {
	list := customList{action: a, el: filled.el, patience: patience}
	for _, name := range wanted {
		match, err := list.choose(ctx, name)
		if err != nil {
			return labels, cmp.Or(list.close(ctx), err)
		}
		labels, list.chosen = append(labels, match.Label), append(list.chosen, match)
	}
	filled.chosen = list.chosen
	return labels, list.finish(ctx)
}

func chooseNative(ctx context.Context, a *action.Action, el read.Element, f read.Field, wanted []string) ([]string, error) {
	if len(wanted) != 1 && !f.Multiple {
		return nil, fault.New(fault.InvalidArgument, "%s takes one option, not %d", el.Label, len(wanted)).Then("Pass a single label or value.")
	}
	if _, err := a.AimAt(ctx, el, true); err != nil {
		return nil, err
	}
	options, err := cdpx.Run[[]option](ctx, el.Doc, "optionsOf", el.ID)
	if err != nil {
		return nil, err
	}
	var ids []int
	for _, name := range wanted {
		match, err := matchOption(el, options, name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, match.ID)
	}
	var labels []string
	for _, o := range options {
		if slices.Contains(ids, o.ID) {
			labels = append(labels, o.Label)
		}
	}
	return labels, action.SetOptions(ctx, a, el, f, ids)
}

// findOption returns the options that name means: by label, by value, by either in another case, or by title.
func findOption(options []option, name string) []option {
	label := strings.Join(strings.Fields(name), " ")
	for _, fits := range []func(option) bool{
		func(o option) bool { return o.Label == label },
		func(o option) bool { return o.Value == name && (name != "" || o.node == nil) },
		func(o option) bool {
			return strings.EqualFold(o.Label, label) || name != "" && strings.EqualFold(o.Value, name)
		},
		func(o option) bool { return o.title != "" && strings.EqualFold(o.title, label) },
	} {
		if matches := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !fits(o) }); len(matches) > 0 {
			return matches
		}
	}
	return nil
}

func matchOption(el read.Element, options []option, name string) (option, error) {
	matches := findOption(options, name)
	usable := slices.DeleteFunc(slices.Clone(matches), func(o option) bool { return o.Disabled })
	switch {
	case len(matches) == 0:
		return option{}, noSuchOption(el, options, name)
	case len(usable) == 0:
		return option{}, fault.New(fault.NotActionable, "the option %s of %s is disabled", outline.Quote(name), el.Label).
			Then("Choose another option.")
	case slices.ContainsFunc(usable, func(o option) bool { return o.node != nil && !strings.EqualFold(o.Label, usable[0].Label) }):
		return option{}, fault.New(fault.Ambiguous, "%s has several options like %s", el.Label, outline.Quote(name)).
			Then("Pass a whole label, such as %s.", outline.Quote(usable[0].Label))
	case slices.ContainsFunc(usable, func(o option) bool { return o.Value != usable[0].Value }):
		values := make([]string, len(usable))
		for i, o := range usable {
			values[i] = outline.Quote(o.Value)
		}
		return option{}, fault.New(fault.Ambiguous, "%s has several options called %s", el.Label, outline.Quote(name)).
			Then("Pass one of their values: %s.", strings.Join(values, ", "))
	}
	return usable[0], nil
}

func noSuchOption(el read.Element, options []option, name string) error {
	// In a long list, those that share a beginning with name come first.
	stem := strings.ToLower(string([]rune(name)[:min(3, len([]rune(name)))]))
	var near, far []string
	for _, o := range options {
		label := outline.Quote(outline.Shorten(o.Label, 60))
		if len(options) > mostListedOptions && strings.Contains(strings.ToLower(o.Label), stem) {
			near = append(near, label)
		} else {
			far = append(far, label)
		}
	}
	labels := bounded.Names(slices.Concat(near, far), mostListedOptions, "and %d more")
	return fault.New(fault.NotFound, "%s has no option %s; it has %s", el.Label, outline.Quote(name), strings.Join(labels, ", ")).
		Then("Repeat the call with one of its options.")
}
