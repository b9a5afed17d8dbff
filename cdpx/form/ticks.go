package form

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/read"
	"github.com/skiff/skiff/cdpx/values"
)

// setGroup answers the question that el holds or is an option of. It reports
// false, with nothing done, if the field's value is meant for el alone.
func (f *filler) setGroup(ctx context.Context, el read.Element, state read.Field, field Entry, result *Result) (bool, error) {
	_, notBool := values.Bool(field.text())
	literal := strings.EqualFold(field.text(), "true") || strings.EqualFold(field.text(), "false")
	single := state.Kind == "toggle" && !field.List && notBool == nil
	// "No" given to a radio may name its neighbour.
	if single && !result.ByQuestion && (literal || state.Type != "radio") {
		return false, nil
	}
	options, err := cdpx.Run[[]option](ctx, el.Doc, "ticksAround", el.ID)
	if err != nil || len(options) == 0 {
		return false, err
	}
	names := field.Values
	if notBool == nil && len(findOption(options, field.text())) == 0 {
		if name, ok := optionMeaning(options, field.text()); ok && len(options) > 1 {
			names = []string{name}
		} else if single && (len(options) == 1 || !result.ByQuestion) {
			return false, nil
		}
	}
	if len(options) > 1 && state.Kind == "toggle" {
		el.Label = "the group of " + el.Label
	}
	var wanted []int
	for _, name := range names {
		match, err := matchOption(el, options, name)
		if err != nil {
			return true, err
		}
		wanted = append(wanted, match.ID)
	}
	return true, f.tick(ctx, el, options, wanted, field.List, result)
}

// optionMeaning returns the option, such as Yes, that stands for the same truth value as text.
func optionMeaning(options []option, text string) (string, bool) {
	wanted, _ := values.Bool(text) // the caller has checked
	for _, o := range options {
		if value, err := values.Bool(o.Label); err == nil && value == wanted && o.Label != "" && text != "" {
			return o.Label, true
		}
	}
	return "", false
}

// tick checks the wanted options of a group and, if they are to be the only ones, unchecks the rest.
func (f *filler) tick(ctx context.Context, group read.Element, options []option, wanted []int, only bool, result *Result) error {
	for _, o := range options {
		on := slices.Contains(wanted, o.ID)
		if !on && (!only || !o.Selected || o.Disabled) {
			continue
		}
		el := read.Element{Doc: group.Doc, ID: o.ID, Label: group.Label}
		if n := el.Node(); n != nil {
			el.Label = n.Label()
		}
		el, state, err := el.Field(ctx)
		switch {
		case err != nil:
			return err
		case state.Type == "radio" && len(wanted) != 1:
			return fault.New(fault.InvalidArgument, "%s takes one option, not %d", group.Label, len(wanted)).Then("Pass a single label or value.")
		case state.Type == "radio" && !on:
			continue // choosing another unchecks it
		}
		part := f.partFor(ctx, el, state)
		part.option, result.Kind = o.Label, tickKind(state)
		if part.wanted, err = toggle(ctx, f.action, el, state, strconv.FormatBool(on)); err != nil {
			return err
		}
		result.parts = append(result.parts, part)
	}
	return nil
}

func tickKind(toggle read.Field) string {
	if toggle.Type == "radio" {
		return "radio"
	}
	return "checkbox"
}
