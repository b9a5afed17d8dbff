package outline

import (
	"fmt"
	"strings"
	"testing"
)

func button(id int, name string) string { return fmt.Sprintf(`{"i":%d,"r":"button","n":%q}`, id, name) }

func field(id int, value string) string {
	return fmt.Sprintf(`{"i":%d,"r":"textbox","s":{"value":%q}}`, id, value)
}

func heading(id, level int, name string) string {
	return fmt.Sprintf(`{"i":%d,"r":"heading","n":%q,"s":{"level":%d}}`, id, name, level)
}

// links returns so many of them, whose ids count from first.
func links(first, count int) string {
	var all []string
	for i := range count {
		all = append(all, fmt.Sprintf(`{"i":%d,"r":"link","n":"Tag %c"}`, first+i, 'A'+i))
	}
	return strings.Join(all, ",")
}

func box(parts ...string) string { return `{"c":[` + strings.Join(parts, ",") + `]}` }

func listItem(parts ...string) string {
	return `{"u":true,"l":true,"c":[` + strings.Join(parts, ",") + `]}`
}

func dialog(id int, parts ...string) string {
	return fmt.Sprintf(`{"i":%d,"r":"dialog","s":{"modal":true},"c":[%s]}`, id, strings.Join(parts, ","))
}

// table makes a row of each "a|b", which ends in a button with that label. Their ids count from first.
func table(first int, label string, rows ...string) string {
	for i, row := range rows {
		var cells []string
		for text := range strings.SplitSeq(row, "|") {
			cells = append(cells, fmt.Sprintf(`{"k":2,"c":[%q]}`, text))
		}
		rows[i] = `{"k":1,"c":[` + strings.Join(cells, ",") + `,{"k":2,"c":[` + button(first+i, label) + `]}]}`
	}
	return box(rows...)
}

// grid makes a row of each "a|b", in which every cell has an id. They count from first.
func grid(first int, rows ...string) string {
	for i, row := range rows {
		var cells []string
		for text := range strings.SplitSeq(row, "|") {
			cells = append(cells, fmt.Sprintf(`{"k":2,"i":%d,"r":"gridcell","n":%q,"c":[%[2]q]}`, first, text))
			first++
		}
		rows[i] = `{"k":1,"c":[` + strings.Join(cells, ",") + `]}`
	}
	return box(rows...)
}

// A change is a page before and after input to some of its nodes. The uid in question is that of the node asked.
type change struct {
	before, after string
	acted         []int
	asked         int
}

func (c change) keepsUID(t *testing.T) bool {
	t.Helper()
	p := newPage()
	uid := p.show(t, box(c.before)).At(Ref{p.doc, c.asked}).UID
	for _, id := range c.acted {
		p.act(id)
	}
	return p.show(t, box(c.after)).Find(uid) != nil
}

func pressed(id int, before, after string) change { return change{before, after, []int{id}, id} }

func TestWhatAUIDOutlasts(t *testing.T) {
	blank := func(id int) string { return listItem(field(id, ""), button(id+1, "Remove")) }
	panel := func(title string, first int) string {
		return `{"u":true,"c":[` + strings.Join([]string{title, button(first, "Zoom"), links(first+1, 20)}, ",") + `]}`
	}
	codeCell := func(id int, label, code string, more ...string) string {
		return fmt.Sprintf(`{"i":%d,"r":"generic","n":%q,"c":[%s]}`, id, label, strings.Join(append(more, field(id+1, code)), ","))
	}
	toolbar := `{"i":9,"r":"toolbar","n":"Cell toolbar","c":[` + button(10, "Delete the cell") + `]}`
	const link = `{"i":1,"r":"link","n":"Plans","h":"/plans"}`
	for name, c := range map[string]change{
		"a toggle beside its status":     pressed(1, box(`"Stopped"`, button(1, "Play")), box(`"Playing"`, button(1, "Pause"))),
		"a button beside its status":     pressed(1, box(`"Idle"`, button(1, "Send")), box(`"Sent"`, button(1, "Send"))),
		"a counter":                      pressed(1, box(button(1, "Likes: 3")), box(button(1, "Likes: 4"))),
		"a count that another raised":    {box(button(1, "Cart (2)")), box(button(1, "Cart (3)")), nil, 1},
		"a toggle that names its record": pressed(1, listItem(button(1, "Follow Ann")), listItem(button(1, "Unfollow Ann"))),
		"a wizard's button": pressed(1,
			box(heading(2, 2, "Address"), button(1, "Next")), box(heading(2, 2, "Payment"), button(1, "Next"))),
		"a toggle that resets another": pressed(1,
			box(listItem(`"Air"`, button(1, "Play")), listItem(`"Jig"`, button(2, "Pause"))),
			box(listItem(`"Air"`, button(1, "Pause")), listItem(`"Jig"`, button(2, "Play")))),
		"a menu's link under a new title": {
			box(heading(2, 1, "Spring"), listItem(link)), box(heading(2, 1, "Autumn"), listItem(link)), nil, 1,
		},
		"a status on the title's line": {
			table(1, "x", "Milk open", "Eggs open", "Jam open"), table(4, "x", "Milk open", "Eggs done", "Jam open"), nil, 2,
		},
		"a hint on the title's line": {table(1, "x", "Ash Drag me", "Elm", "Oak"), table(1, "x", "Ash", "Elm Drag me", "Oak"), nil, 2},
		"an approval": pressed(1,
			table(1, "Approve", "Ann|Pending", "Bob|Pending"), table(1, "Approve", "Ann|Approved", "Bob|Pending")),
		"a status beside a toolbar": pressed(1,
			box(`"Idle"`, button(1, "Send"), button(2, "Delete")), box(`"Sent"`, button(1, "Send"), button(2, "Delete"))),
		"the card before it": {
			box(box(heading(2, 2, "Mug"), button(3, "Add")), button(1, "Pay")),
			box(box(heading(4, 2, "Pan"), button(5, "Add")), button(6, "Pay")), nil, 1,
		},
		"a sheet's second entry": {grid(1, "Ash|", "|", "|"), grid(1, "Ash|", "Oak|", "|"), []int{3}, 4},
		"another title on a panel": {
			panel(`"Flows"`, 1) + "," + box(`"Help"`, button(40, "Zoom")), panel(`"Nodes"`, 1) + "," + box(`"Help"`, button(40, "Zoom")), nil, 2,
		},
		"a notebook cell that has run": pressed(4,
			box(codeCell(1, "Code", "x = 1"), codeCell(3, "Code", "print(x)", toolbar)),
			box(codeCell(1, "Code", "x = 1"), codeCell(3, "Code with Output", "print(x)"), codeCell(5, "Code", "", toolbar))),
		"a panel's longer name": {`{"i":1,"r":"tabpanel","n":"a.txt Close"}`, `{"i":1,"r":"tabpanel","n":"a.txt"}`, nil, 1},
		"a new role":            {`{"i":1,"r":"textbox","n":"Town"}`, `{"i":1,"r":"combobox","n":"Town"}`, nil, 1},
		"a status before the name": {
			table(1, "Delete", "Open|Alder", "Closed|Birch", "Open|Cedar"),
			table(1, "Delete", "Open|Alder", "Open|Birch", "Open|Cedar"), nil, 2,
		},
		"a hint under the pointer": pressed(2, table(1, "Delete", "Alder", "Birch"), table(1, "Delete", "Alder", "Birch|Drag to reorder")),
		"progress in the only row": {table(1, "Cancel", "a.zip|4 MB of 9|45%"), table(1, "Cancel", "a.zip|5 MB of 9|55%"), nil, 1},
		"a time in another language": {
			table(1, "Löschen", "Erle, vor 3 Sekunden", "Birke, vor 4 Sekunden"),
			table(1, "Löschen", "Erle, vor 4 Sekunden", "Birke, vor 5 Sekunden"), nil, 2,
		},
		"a time on a lone card": {
			box(box(`"Invoice 17"`), box(`"just now"`), button(1, "Delete")),
			box(box(`"Invoice 17"`), box(`"a minute ago"`), button(1, "Delete")), nil, 1,
		},
		"a redraw of rows that read the same": {table(1, "Delete", "Tea", "Tea"), table(3, "Delete", "Tea", "Tea"), nil, 2},
		"a blank row added": {
			box(blank(1), blank(3)), box(blank(1), blank(3), blank(5)), nil, 3,
		},
		"names typed into several rows": {
			box(listItem(field(1, "Ash"), button(2, "Remove")), listItem(field(3, "Elm"), button(4, "Remove"))),
			box(listItem(field(1, "Oak"), button(2, "Remove")), listItem(field(3, "Yew"), button(4, "Remove"))), []int{1, 3}, 2,
		},
		"a cell's own edit":      pressed(4, grid(1, "Alder|7", "Birch|7"), grid(1, "Alder|7", "Birch|9")),
		"a name cell's own edit": pressed(3, grid(1, "Alder|7", "Birch|7"), grid(5, "Alder|7", "Beech|7")),
		"an edit in a field of its own": {
			grid(1, "Alder|7", "Birch|7") + "," + field(9, ""), grid(1, "Alder|7", "Beech|7"), []int{3, 9}, 4,
		},
		"a blank sheet's first entry": pressed(3, grid(1, "|", "|", "|"), grid(1, "|", "Oak|", "|")),
		"a blank sheet's other cells": {grid(1, "|", "|", "|"), grid(1, "|", "Oak|", "|"), []int{3}, 6},
	} {
		t.Run(name, func(t *testing.T) {
			if !c.keepsUID(t) {
				t.Error("the uid was lost")
			}
		})
	}
}

func TestWhatRetiresAUID(t *testing.T) {
	card := func(title string, id int) string {
		return box(box(`"Inbox"`), box(box(title), button(id, "Delete")), button(9, "Next"))
	}
	task := func(id int, name string) string {
		return listItem(fmt.Sprintf(`{"i":%d,"r":"checkbox","n":%q}`, id, name))
	}
	chip := func(record string) string {
		return listItem(record, box(listItem(`"bug"`, button(1, "x")), listItem(`"docs"`, button(2, "x"))))
	}
	for name, c := range map[string]change{
		"the only row": pressed(1,
			listItem(`"Invoice 17"`, button(1, "Delete")), listItem(`"Invoice 18"`, button(1, "Delete"))),
		"a chip":                   pressed(1, box(button(1, "Birch"), button(2, "Cedar")), box(button(1, "Cedar"))),
		"a listed chip":            pressed(1, listItem(button(1, "Remove Birch")), listItem(button(1, "Remove Cedar"))),
		"rows that read the same":  pressed(1, table(1, "Delete", "Tea", "Tea"), table(1, "Delete", "Tea")),
		"a window of rows that do": pressed(1, table(1, "Delete", "Tea", "Tea"), table(3, "Delete", "Tea", "Tea")),
		"rows that differ only in times": {
			table(1, "Restore", "Backup|3 hours ago", "Backup|4 hours ago"),
			table(1, "Restore", "Backup|2 hours ago", "Backup|3 hours ago"), nil, 1,
		},
		"rows without boxes": pressed(1,
			box(`"Birch"`, button(1, "Delete"), `"Cedar"`, button(2, "Delete")), box(`"Cedar"`, button(1, "Delete"))),
		"text after its button": {
			box(button(1, "x"), `"Ash"`, `{}`, button(2, "x"), `"Elm"`, `{}`, button(3, "x"), `"Oak"`),
			box(button(1, "x"), `"Ash"`, `{}`, button(2, "x"), `"Oak"`), []int{2}, 2,
		},
		"a lone card":                    pressed(1, card(`"Ann's note"`, 1), card(`"Bob's note"`, 1)),
		"a lone card, redrawn":           pressed(1, card(`"Invoice 17"`, 1), card(`"Invoice 18"`, 2)),
		"a lone card that another turns": {card(`"Invoice 17"`, 1), card(`"Invoice 18"`, 1), []int{9}, 1},
		"a lone card's heading": {
			box(heading(2, 2, "Ann"), button(1, "Hire")), box(heading(2, 2, "Bob"), button(1, "Hire")), nil, 1,
		},
		"a later number in the last row": pressed(2, table(1, "Delete", "Alder|3", "Birch|4"), table(1, "Delete", "Alder|3", "Birch|5")),
		"the same under an unknown verb": pressed(2, table(1, "Ship", "Alder|3", "Birch|4"), table(1, "Ship", "Alder|3", "Birch|5")),
		"the same after a question": {
			table(1, "Ship", "Alder|3", "Birch|4") + "," + button(9, "Yes"), table(1, "Ship", "Alder|3", "Birch|5"), []int{2, 9}, 2,
		},
		"a status that only one row has": {
			table(1, "Edit", "Open|Alder", "Closed|Birch", "Open|Cedar"),
			table(1, "Edit", "Open|Alder", "Closed|Teak", "Open|Cedar"), nil, 2,
		},
		"a like row under another title": {
			box(heading(9, 1, "Spring"), table(1, "Delete", "notes", "plan")),
			box(heading(9, 1, "Autumn"), table(3, "Delete", "notes", "plan")), nil, 1,
		},
		"a tag of another record": {chip(`"Gate sticks"`), chip(`"Lamp flickers"`), nil, 1},
		"a cell of a sorted grid": {grid(1, "Alder|7", "Birch|7"), grid(1, "Birch|7", "Alder|7"), []int{1}, 2},
		"a ticked task's node": pressed(2,
			box(task(1, "Buy milk"), task(2, "Buy oil")), box(task(1, "Buy milk"), task(2, "Sell oil"))),
		"a title with the same first word": {table(1, "x", "Fix login", "Add docs"), table(1, "x", "Fix logout", "Add docs"), nil, 1},
		"another field":                    {`{"i":1,"r":"textbox","n":"Town"}`, `{"i":1,"r":"textbox","n":"Card"}`, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			if c.keepsUID(t) {
				t.Error("the uid was kept")
			}
		})
	}
}

func TestUIDsOutlastARedrawUnderADialogButNotOfOne(t *testing.T) {
	p := newPage()
	page := p.show(t, box(table(1, "Rename", "Alder", "Birch")))
	save := p.show(t, box(dialog(10, button(11, "Save")))).At(Ref{p.doc, 11}).UID
	if again := p.show(t, box(table(3, "Rename", "Alder", "Birch"))); whole(again) != whole(page) {
		t.Errorf("the page was\n%s\nand is\n%s", whole(page), whole(again))
	}
	if p.show(t, box(dialog(12, button(13, "Save")))).Find(save) != nil {
		t.Error("a uid passed from one dialog to the next")
	}
}

func TestTheLikeliestCandidateComesFirst(t *testing.T) {
	p := newPage()
	uid := p.show(t, table(1, "Delete", "Alder|Yard", "Birch|Yard", "Larch|Yard")).At(Ref{p.doc, 2}).UID
	after := p.show(t, table(4, "Delete", "Alder|Yard", "Larch|Yard", "Silver Birch|Yard"))
	if near := p.registry.Likeliest(after, p.registry.Lookup(uid), 2); len(near) != 2 || near[0].Context() != "Silver Birch Yard Delete" {
		t.Errorf("the first of %d is in %q", len(near), near[0].Context())
	}
}
