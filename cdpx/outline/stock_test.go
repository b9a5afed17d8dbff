package outline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type stockItem struct {
	id       int
	name     string
	boards   int
	age      int
	followed bool
}

// stockList is an app that shows the first few of its items.
type stockList struct {
	items    []stockItem
	made     int
	window   int
	layout   string
	nodes    string // "recycled" by position, "keyed" by item, or "redrawn" each time
	naming   string // "word", "phrase", "number", or "shared" for names that only a later number tells apart
	numbered bool   // each row starts with its position
	named    bool   // each label names its item
	timed    bool
	drawings int
}

// The controls of a row, by their place in it.
const (
	deleteButton = iota
	followButton
	addButton
	nameField
	nodesInRow
	toolbarButton = 1 // its id; it sorts, pages or syncs
)

var woods = strings.Fields("Alder Birch Cedar Elm Fir Hazel Holly Larch Lime Maple Oak Pear Pine Plane Poplar Rowan Spruce Teak Walnut Yew")

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomStock(random *rand.Rand) *stockList {
	list := &stockList{
		window: 1 + random.IntN(6), layout: pick(random, "table", "list", "cards", "long cards", "rich cards", "fields", "flat"),
		nodes: pick(random, "recycled", "keyed", "redrawn"), naming: pick(random, "word", "phrase", "number", "shared"),
		numbered: pick(random, true, false), named: pick(random, true, false, false), timed: pick(random, true, false),
	}
	for range 30 {
		list.insert(random, random.IntN(len(list.items)+1))
	}
	return list
}

func (l *stockList) insert(random *rand.Rand, at int) {
	l.made++
	name := woods[l.made%len(woods)] + strings.Repeat("wood", l.made/len(woods))
	switch l.naming {
	case "phrase":
		name = "Silver " + name
	case "number":
		name = fmt.Sprint("Invoice ", l.made)
	case "shared":
		name = woods[random.IntN(3)]
	}
	l.items = slices.Insert(l.items, at, stockItem{id: l.made, name: name, boards: 20 + random.IntN(3), age: random.IntN(5)})
}

func (l *stockList) visible() []stockItem { return l.items[:min(l.window, len(l.items))] }

// nodeID returns the id of a control in the latest drawing.
func (l *stockList) nodeID(at, control int) int {
	switch l.nodes {
	case "keyed":
		at = l.items[at].id
	case "redrawn":
		at += l.drawings * l.window
	}
	return (at+1)*nodesInRow + control
}

func (l *stockList) draw() string {
	l.drawings++
	var rows []string
	for at := range l.visible() {
		cells := l.cells(at)
		row, cell := `"u":true`, `{"c":[`
		switch l.layout {
		case "table":
			row, cell = `"k":1`, `{"k":2,"c":[`
		case "list", "fields":
			row = `"u":true,"l":true`
		case "flat":
			text := strings.ReplaceAll(strings.Join(cells[:len(cells)-1], " "), `" "`, ", ")
			rows = append(rows, text, cells[len(cells)-1])
			continue
		}
		rows = append(rows, `{`+row+`,"c":[`+cell+strings.Join(cells, "]},"+cell)+`]}]}`)
	}
	return box(heading(2, 1, "Timber"), button(toolbarButton, "Sync"), box(rows...))
}

func (l *stockList) cells(at int) (cells []string) {
	item := l.items[at]
	if l.numbered {
		cells = append(cells, fmt.Sprintf(`"%d"`, at+1))
	}
	if l.layout == "fields" {
		cells = append(cells, field(l.nodeID(at, nameField), item.name))
	} else {
		cells = append(cells, fmt.Sprintf("%q", item.name))
	}
	if l.naming == "shared" {
		cells = append(cells, fmt.Sprintf(`"%d"`, 1000+item.id))
	}
	cells = append(cells, `"Yard"`, fmt.Sprintf(`"%d"`, item.boards))
	if l.timed {
		cells = append(cells, fmt.Sprintf(`"%d minutes ago"`, item.age))
	}
	if l.layout == "long cards" {
		cells = append(cells, fmt.Sprintf("%q", strings.Repeat("Sound timber. ", longestRow/10)))
	}
	if l.layout == "rich cards" {
		cells = append(cells, links(100_000+l.nodeID(at, 0)*mostCardElements, mostCardElements))
	}
	var buttons []string
	for control, label := range []string{"Delete", map[bool]string{false: "Follow", true: "Unfollow"}[item.followed], "Add one"} {
		if l.named {
			label += " " + item.name
		}
		buttons = append(buttons, button(l.nodeID(at, control), label))
	}
	return append(cells, strings.Join(buttons, ","))
}

// A stockRun shows a list again and again, and fails if a uid ever stands for two things.
type stockRun struct {
	*stockList
	t     *testing.T
	seed  uint64
	page  *page
	meant map[UID]stockControl
	steps []string
}

type stockControl struct{ item, control int }

func (r *stockRun) show(step string) map[stockControl]UID {
	r.t.Helper()
	r.steps = append(r.steps, step)
	snapshot, uids := r.page.show(r.t, r.draw()), map[stockControl]UID{}
	for at, item := range r.visible() {
		for control := range nameField {
			uid, now := snapshot.At(Ref{r.page.doc, r.nodeID(at, control)}).UID, stockControl{item.id, control}
			if earlier, known := r.meant[uid]; known && earlier != now {
				r.fail("%s meant %v, and now acts on %v:\n%.1500s", uid, earlier, now, whole(snapshot))
			}
			r.meant[uid], uids[now] = now, uid
		}
	}
	return uids
}

func (r *stockRun) fail(format string, args ...any) {
	r.t.Helper()
	list := *r.stockList
	list.items = list.visible()
	r.t.Fatalf("seed %d, after %q in %+v: %s", r.seed, r.steps, list, fmt.Sprintf(format, args...))
}

func (r *stockRun) step(random *rand.Rand, step string) {
	at := random.IntN(len(r.visible()))
	switch step {
	case "delete":
		r.page.act(r.nodeID(at, deleteButton))
		r.items = slices.Delete(r.items, at, at+1)
	case "follow":
		r.page.act(r.nodeID(at, followButton))
		r.items[at].followed = !r.items[at].followed
	case "add":
		r.page.act(r.nodeID(at, addButton))
		r.items[at].boards++
	case "restock":
		r.page.act(toolbarButton)
		r.items[at].boards += 3
	case "sort":
		r.page.act(toolbarButton)
		shown := r.items[:pick(random, len(r.visible()), len(r.items))]
		random.Shuffle(len(shown), func(i, j int) { shown[i], shown[j] = shown[j], shown[i] })
	case "page":
		r.page.act(toolbarButton)
		r.items = slices.Concat(r.items[at+1:], r.items[:at+1])
	case "insert":
		r.page.act(toolbarButton)
		r.insert(random, at)
	case "tick":
		for i := range r.items {
			r.items[i].age++
		}
	}
}

func newStockRun(t *testing.T, seed uint64) (*stockRun, *rand.Rand) {
	random := rand.New(rand.NewPCG(seed, 0))
	return &stockRun{stockList: randomStock(random), t: t, seed: seed, page: newPage(), meant: map[UID]stockControl{}}, random
}

func TestAUIDNeverReachesAnotherRecord(t *testing.T) {
	for seed := range uint64(1000) {
		r, random := newStockRun(t, seed)
		r.show("open")
		for range 8 {
			step := pick(random, "delete", "delete", "follow", "add", "restock", "sort", "page", "insert", "tick", "redraw")
			if r.step(random, step); random.IntN(4) == 0 {
				r.step(random, "tick")
			}
			r.show(step)
		}
	}
}

func TestAUIDOutlastsWhatLeavesItsRecordBe(t *testing.T) {
	for seed := range uint64(500) {
		r, random := newStockRun(t, seed)
		steps := []string{"redraw", "tick", "add", "follow", "restock"}
		if r.nodes != "recycled" && r.layout != "flat" && r.window > 1 {
			steps = append(steps, "sort", "insert", "delete")
		}
		before := r.show("open")
		for range 6 {
			step := pick(random, steps...)
			r.step(random, step)
			after := r.show(step)
			for control, uid := range before {
				relabelled := step == "follow" && control.control == followButton && r.nodes == "redrawn"
				if now, shown := after[control]; shown && now != uid && !relabelled {
					r.fail("%v lost its uid %s", control, uid)
				}
			}
			before = after
		}
	}
}

func BenchmarkAssignToARedrawnTable(b *testing.B) {
	for _, rows := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			list, p := &stockList{window: rows, layout: "table", nodes: "redrawn", naming: "number", timed: true}, newPage()
			for i := range rows {
				list.insert(rand.New(rand.NewPCG(1, 1)), i)
			}
			p.show(b, list.draw())
			for b.Loop() {
				b.StopTimer()
				root, _ := Decode(list.draw(), p.doc)
				b.StartTimer()
				p.registry.Assign(root)
			}
		})
	}
}
