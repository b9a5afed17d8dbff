package outline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type stockItem struct {
	name     string
	boards   int
	followed bool
}

// stockList is an app that shows the first few of its items, in nodes that it keeps by position.
type stockList struct {
	items    []stockItem
	window   int
	layout   string
	numbered bool // each row starts with its position
	named    bool // each label names its item
}

var stockLayouts = []string{"table", "list", "cards", "long cards", "fields"}

// The buttons of a row, by their place in it.
const (
	deleteButton = iota
	followButton
	addButton
	buttonsInRow
)

func randomStock(random *rand.Rand) *stockList {
	list := &stockList{
		window: 2 + random.IntN(5), layout: stockLayouts[random.IntN(len(stockLayouts))],
		numbered: random.IntN(2) == 0, named: random.IntN(2) == 0,
	}
	names := strings.Fields("Alder Birch Cedar Elm Fir Hazel Holly Larch Lime Maple Oak Pear")
	pattern := []string{"%[1]s", "Silver %[1]s", "Invoice 1%02[2]d"}[random.IntN(3)]
	for _, i := range random.Perm(len(names)) {
		list.items = append(list.items, stockItem{name: fmt.Sprintf(pattern, names[i], i), boards: 20 + random.IntN(3)})
	}
	return list
}

func (l *stockList) visible() []stockItem { return l.items[:min(l.window, len(l.items))] }

func (l *stockList) tree() string {
	var rows []string
	for at, item := range l.visible() {
		cells := []string{fmt.Sprintf("%q", item.name), `"Yard"`, fmt.Sprintf(`"%d"`, item.boards)}
		switch l.layout {
		case "fields":
			cells[0] = fmt.Sprintf(`{"i":%d,"r":"textbox","s":{"value":%q}}`, 1000+at, item.name)
		case "long cards":
			cells[1] = fmt.Sprintf("%q", strings.Repeat("Sound timber. ", longestRow/10))
		}
		if l.numbered {
			cells = slices.Insert(cells, 0, fmt.Sprintf(`"%d"`, at+1))
		}
		var buttons []string
		for i, label := range []string{"Delete", map[bool]string{false: "Follow", true: "Unfollow"}[item.followed], "Add one"} {
			if l.named {
				label += " " + item.name
			}
			buttons = append(buttons, fmt.Sprintf(`{"i":%d,"r":"button","n":%q}`, 1+at*buttonsInRow+i, label))
		}
		cells = append(cells, strings.Join(buttons, ","))
		row, cell := `"u":true`, `{"c":[`
		switch l.layout {
		case "table":
			row, cell = `"k":1`, `{"k":2,"c":[`
		case "list", "fields":
			row = `"u":true,"l":true`
		}
		rows = append(rows, `{`+row+`,"c":[`+cell+strings.Join(cells, "]},"+cell)+`]}]}`)
	}
	return `{"c":[` + strings.Join(rows, ",") + `]}`
}

func TestAUIDNeverReachesAnotherRecord(t *testing.T) {
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 0))
		p, list := newPage(), randomStock(random)
		meant := map[UID]string{}
		show := func() map[int]UID {
			uids := map[int]UID{}
			for n := range p.show(t, list.tree()).Root.Elements() {
				if n.Role != "button" {
					continue
				}
				name := list.items[(n.ID-1)/buttonsInRow].name
				if earlier, known := meant[n.UID]; known && earlier != name {
					t.Fatalf("seed %d: %s meant %s, and now acts on %s in %+v", seed, n.Label(), earlier, name, list)
				}
				meant[n.UID], uids[n.ID] = name, n.UID
			}
			return uids
		}
		uids := show()
		for range 8 {
			at, button := random.IntN(len(list.visible())), random.IntN(buttonsInRow)
			p.actedOn = 1 + at*buttonsInRow + button
			switch item := &list.items[at]; button {
			case deleteButton:
				list.items = slices.Delete(list.items, at, at+1)
			case followButton:
				item.followed = !item.followed
			case addButton:
				item.boards++
			}
			sorted := random.IntN(4) == 0
			if sorted {
				random.Shuffle(len(list.items), func(i, j int) { list.items[i], list.items[j] = list.items[j], list.items[i] })
			}
			before := uids[p.actedOn]
			if uids = show(); button == followButton && !sorted && uids[p.actedOn] != before {
				t.Fatalf("seed %d: the toggle %s lost its uid in %+v", seed, before, list)
			}
		}
	}
}

func TestWhatAnActionLeavesOfItsUID(t *testing.T) {
	button := func(id int, name string) string { return fmt.Sprintf(`{"i":%d,"r":"button","n":%q}`, id, name) }
	box := func(parts ...string) string { return `{"c":[` + strings.Join(parts, ",") + `]}` }
	item := func(parts ...string) string { return `{"u":true,"l":true,"c":[` + strings.Join(parts, ",") + `]}` }
	for name, test := range map[string]struct {
		before, after string
		kept          bool
	}{
		"a toggle beside its status": {box(`"Stopped"`, button(1, "Play")), box(`"Playing"`, button(1, "Pause")), true},
		"a counter":                  {box(button(1, "Likes: 3")), box(button(1, "Likes: 4")), true},
		"a wizard's button":          {box(`"Address"`, button(1, "Next")), box(`"Payment"`, button(1, "Next")), true},
		"a toggle that names its record": {
			item(button(1, "Follow Ann")), item(button(1, "Unfollow Ann")), true,
		},
		"a toggle that resets another": {
			box(item(`"Air"`, button(1, "Play")), item(`"Jig"`, button(2, "Pause"))),
			box(item(`"Air"`, button(1, "Pause")), item(`"Jig"`, button(2, "Play"))), true,
		},
		"the only row":  {item(`"Invoice 17"`, button(1, "Delete")), item(`"Invoice 18"`, button(1, "Delete")), false},
		"a chip":        {box(button(1, "Birch"), button(2, "Cedar")), box(button(1, "Cedar")), false},
		"a listed chip": {item(button(1, "Remove Birch")), item(button(1, "Remove Cedar")), false},
		"rows that read the same": {
			box(item(`"Coffee"`, button(1, "Delete")), item(`"Coffee"`, button(2, "Delete"))),
			box(item(`"Coffee"`, button(1, "Delete"))), false,
		},
		"rows without boxes": {
			box(`"Birch"`, button(1, "Delete"), `"Cedar"`, button(2, "Delete")), box(`"Cedar"`, button(1, "Delete")), false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPage()
			p.show(t, box(test.before))
			p.actedOn = 1
			p.show(t, box(test.after))
			if kept := !p.registry.Lookup(1).Retired; kept != test.kept {
				t.Errorf("kept is %t", kept)
			}
		})
	}
}
