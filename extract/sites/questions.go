package sites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/skiff/skiff/extract/internal/dom"
)

// The types of question.
const (
	Paragraph    = "textarea"
	Time         = "time"
	Dropdown     = "dropdown"
	CheckboxGrid = "checkbox_grid"
	Checkboxes   = "checkbox"
	Grid         = "grid"
	Scale        = "linear_scale"
	Radios       = "radio"
	Date         = "date"
	ShortText    = "text"
	Unknown      = "unknown"
)

// Question is one question of a Google form.
type Question struct {
	Title    string // without the mark of a required one
	Type     string
	Required bool
	Inputs   []Input  // for a date or a time, its parts from the largest to the smallest
	Choices  []Choice // its options, or the cells of its grid
	ListUID  string   // of its drop-down list
	ListOpen bool
}

// Input is a field that takes text.
type Input struct {
	UID, Value string
	Part       Part // zero if it takes the whole answer
}

// Part is what one field holds of a date, a time or a duration.
type Part int

// The parts. Only a duration has Seconds.
const (
	WholeDate Part = iota + 1
	Year
	Month
	Day
	Hour
	Minute
	Seconds
)

// Has reports whether the question has a field for that part.
func (q Question) Has(part Part) bool {
	return slices.ContainsFunc(q.Inputs, func(input Input) bool { return input.Part == part })
}

// Choice is an option, or a cell of a grid. It has a UID only while it is on show.
type Choice struct {
	UID, Label  string
	Row, Column string
	Chosen      bool
}

// Questions reads a Google form. Blocks that ask nothing, such as section titles, are left out.
func (p Page) Questions() (questions []Question, recognised bool) {
	blocks := googleForms.questions.find(p.root)
	for _, block := range blocks.EachIter() {
		title := textOf(block.Find(googleForms.title).First())
		required := strings.HasSuffix(title, "*") || block.Find(googleForms.required).Length() > 0
		q := Question{Title: strings.TrimRight(title, " *"), Required: required}
		p.readControls(&q, block)
		if q.Type != Unknown || q.Required || block.Find(googleForms.anything).Length() > 0 {
			questions = append(questions, q)
		}
	}
	return questions, blocks.Length() > 0
}

func (p Page) readControls(q *Question, block *goquery.Selection) {
	inputs := block.Find(googleForms.input)
	if list := block.Find(googleForms.list).First(); list.Length() > 0 {
		q.Type, q.ListUID, q.ListOpen = Dropdown, attribute(list, uidAttribute), attribute(list, "aria-expanded") == "true"
		options := block.Find(googleForms.option)
		if q.ListOpen { // it may be drawn outside every question
			options = options.AddSelection(p.root.Find(googleForms.option).NotSelection(googleForms.questions.find(p.root).Find(googleForms.option)))
		}
		q.Choices = listChoices(options)
	}
	if q.Inputs = partsIn(block); q.Inputs != nil {
		if q.Type = Time; q.Inputs[0].Part < Hour {
			q.Type = Date
		}
		return
	}
	switch paragraph, boxes, radios := block.Find(googleForms.paragraph), block.Find(googleForms.checkbox), block.Find(googleForms.radio); {
	case paragraph.Length() > 0:
		q.Type, inputs = Paragraph, paragraph
	case q.Type == Dropdown:
	case boxes.Length() > 0:
		if q.Type, q.Choices = Checkboxes, tickChoices(boxes); q.Choices[0].Row != "" {
			q.Type = CheckboxGrid
		}
	case radios.Length() > 0:
		q.Choices = tickChoices(radios)
		q.Type = radioType(q.Choices)
	case inputs.Is("[type=date]"):
		q.Type = Date
	case inputs.Is("[type=time]"):
		q.Type = Time
	case inputs.Length() > 0:
		q.Type = ShortText
	default:
		q.Type = Unknown
	}
	for _, input := range inputs.EachIter() {
		q.Inputs = append(q.Inputs, inputOf(input, 0))
	}
}

// partsIn returns the fields of an answer that is spread over several, or nil.
func partsIn(block *goquery.Selection) (inputs []Input) {
	for part := WholeDate; part <= Seconds; part++ {
		if input := block.Find(googleForms.parts[part]); input.Length() > 0 {
			inputs = append(inputs, inputOf(input, part))
		}
	}
	if len(inputs) < 2 {
		return nil
	}
	return inputs
}

func inputOf(input *goquery.Selection, part Part) Input {
	return Input{attribute(input, uidAttribute), attribute(input, "value"), part}
}

func listChoices(options *goquery.Selection) []Choice {
	var choices []Choice
	for _, option := range options.EachIter() {
		value := dom.Squeeze(attribute(option, "data-value"))
		if label := cmp.Or(value, nameOf(option)); label != "" && (value != "" || !googleForms.prompts.include(label)) {
			chosen := attribute(option, "aria-selected") == "true"
			choices = append(choices, Choice{UID: attribute(option, uidAttribute), Label: label, Chosen: chosen})
		}
	}
	return choices
}

func tickChoices(ticks *goquery.Selection) []Choice {
	var choices []Choice
	for _, tick := range ticks.EachIter() {
		label := cmp.Or(nameOf(tick), attribute(tick, "data-value"))
		choice := Choice{UID: attribute(tick, uidAttribute), Label: label, Chosen: attribute(tick, "aria-checked") == "true"}
		if column, row, isCell := strings.Cut(label, googleForms.cellInfix); isCell {
			choice.Row, choice.Column = row, column
		}
		choices = append(choices, choice)
	}
	return choices
}

func radioType(choices []Choice) string {
	switch {
	case choices[0].Row != "":
		return Grid
	case slices.ContainsFunc(choices, func(c Choice) bool { return c.Label == "" || strings.Trim(c.Label, "0123456789") != "" }):
		return Radios
	}
	return Scale
}

// CellLabel returns the label of a grid's cell.
func CellLabel(row, column string) string { return column + googleForms.cellInfix + row }

// Labels returns the labels of the question's options, each once.
func (q Question) Labels() []string { return q.labels(func(Choice) bool { return true }) }

// Chosen returns the labels of the options that are chosen.
func (q Question) Chosen() []string { return q.labels(func(c Choice) bool { return c.Chosen }) }

func (q Question) labels(keep func(Choice) bool) []string {
	labels := []string{}
	for _, choice := range q.Choices {
		if keep(choice) {
			labels = append(labels, choice.Label)
		}
	}
	return distinct(labels, func(label string) string { return label })
}

// Choice returns the option with that label, in another letter case if there is
// none. Of the copies that an open list makes, it returns the last on show.
func (q Question) Choice(label string) (choice Choice, found bool) {
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for _, c := range q.Choices {
			if same(c.Label, dom.Squeeze(label)) && (!found || c.UID != "") {
				choice, found = c, true
			}
		}
		if found {
			break
		}
	}
	return choice, found
}

// Text returns what the question's fields hold, as in 2031-03-09 14:30.
func (q Question) Text() string {
	var day, clock []string
	for _, input := range q.Inputs {
		if input.Part < Hour {
			day = append(day, input.Value)
		} else {
			clock = append(clock, input.Value)
		}
	}
	return joinSome(" ", joinSome("-", day...), joinSome(":", clock...))
}

// Answer returns the answer in the shape that suits the question's type, with
// each text passed through cut, and whether it is complete.
func (q Question) Answer(cut func(string) string) (answer any, complete bool) {
	chosen := q.Chosen()
	for i := range chosen {
		chosen[i] = cut(chosen[i])
	}
	switch q.Type {
	case Checkboxes:
		return chosen, len(chosen) > 0
	case Grid, CheckboxGrid:
		return q.gridAnswer(cut)
	case Date, Time:
		complete = !slices.ContainsFunc(q.Inputs, func(input Input) bool { return input.Value == "" })
		if complete {
			return joinSome(" ", append([]string{q.Text()}, chosen...)...), true
		}
		return q.Text(), false
	case Paragraph, ShortText:
		return cut(q.Text()), strings.TrimSpace(q.Text()) != ""
	}
	if len(chosen) == 0 {
		return nil, false
	}
	return chosen[0], true
}

func (q Question) gridAnswer(cut func(string) string) (answer any, complete bool) {
	rows, several, single := map[string]bool{}, map[string][]string{}, map[string]string{}
	for _, cell := range q.Choices {
		if rows[cell.Row] = true; cell.Chosen {
			several[cell.Row], single[cell.Row] = append(several[cell.Row], cut(cell.Column)), cut(cell.Column)
		}
	}
	if q.Type == CheckboxGrid {
		return several, len(several) == len(rows)
	}
	return single, len(single) == len(rows)
}

// Titled returns the indexes of the questions with that title or, if there are
// none and parts count, of those whose title holds it. Letter case is ignored.
func Titled(questions []Question, title string, partsCount bool) []int {
	title = strings.ToLower(strings.TrimRight(dom.Squeeze(title), " *"))
	var whole, partial []int
	for i, q := range questions {
		if own := strings.ToLower(q.Title); own == title {
			whole = append(whole, i)
		} else if partsCount && title != "" && strings.Contains(own, title) {
			partial = append(partial, i)
		}
	}
	if len(whole) > 0 {
		return whole
	}
	return partial
}
