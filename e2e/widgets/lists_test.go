package widgets

import (
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestReactSelect(t *testing.T) {
	v := open(t, "react-select")
	v.Snapshot().Omits("readonly")
	v.choose("Single", "Grape")
	v.Expect("Single", "grape")
	v.choose("Several", "Banana", "Fig", "Mango") // the first is chosen already, and no longer offered
	v.Expect("Several", "banana,fig,mango")
	v.choose("Plain", "Quince")
	v.Expect("Plain", "quince")
	v.MustFail(fault.NotFound, "browser_select_option", v.Find("Plain", "combobox").Args(harness.Args{"values": "Turnip"})).Says("Apricot")
	v.Snapshot().Omits("listbox")
}

func TestRadixSelectAndDialog(t *testing.T) {
	v := open(t, "radix")
	v.showsOnce("Floor 1", "combobox")
	v.choose("Floor", "Floor 55")
	v.Expect("Floor", "Floor 55")
	v.click("Edit profile", "button")
	v.click("Role", "combobox").Omits("Edit profile")
	v.click("Owner", "option")
	v.Expect("Role", "Owner")
	v.choose("Role", "Writer").Says(`value="Writer"`)
	v.Expect("Role", "Writer")
	v.click("Done", "button").Says(`dialog "Profile"`).Omits("Edit profile")
	v.Snapshot().Says("Edit profile")
	v.Expect("open", "false")
}

func TestShoelace(t *testing.T) {
	v := open(t, "shoelace")
	v.fill("Name", "textbox", "Ada Example", "Ada Example")
	v.showsOnce("textbox", "Colour", "Speed")
	v.choose("Colour", "Blue")
	v.Expect("Colour", "blue")
	v.choose("Trim", "Green", "Blue").Omits("listbox")
	v.Expect("Trim", "red,green,blue")
	v.click("Alerts", "switch").Says("checked")
	v.Expect("Alerts", "true")
	v.fill("Insured", "checkbox", "true", "true")
	v.click("Fast", "radio")
	v.Expect("Speed", "fast")
	v.click("Rename", "button").Says(`dialog "New title" modal`)
	v.fill("Title", "textbox", "Draft", "Draft")
	v.click("Close", "button")
	v.Expect("open", "false")
}

func TestAVirtualGrid(t *testing.T) {
	v := open(t, "grid")
	v.Await("Part 1", "")
	v.Snapshot().Says("/501 scrolls=down").Omits("Part 500")
	v.MustCall("browser_scroll_container", v.Find("", "grid").Args(harness.Args{"dy": 100_000}))
	v.MustCall("browser_click", v.Await("Note 500", "").Args(harness.Args{"double": true}))
	v.MustCall("browser_fill", v.Await("Input Editor", "textbox").Args(harness.Args{"text": "Reorder", "submit": true}))
	v.Expect("edited", "Part 500: Reorder")
	v.click("Stock", "").Says(`columnheader "Stock" sort=ascending`)
	v.click("Stock", "columnheader").Says("sort=descending")
	v.Expect("first", "1499")
}

func TestSortableJS(t *testing.T) {
	v := open(t, "sortable")
	v.reorder("native", "Ash", "Cedar", "Birch,Cedar,Ash,Elm")
	v.reorder("native", "Elm", "Birch", "Elm,Birch,Cedar,Ash")
	v.reorder("pointer", "Iron", "Tin", "Lead,Tin,Iron,Zinc")
	v.reorder("pointer", "Zinc", "Lead", "Zinc,Lead,Tin,Iron")
}

func TestDndKit(t *testing.T) {
	v := open(t, "dnd-kit")
	v.reorder("order", "Ash", "Cedar", "Birch,Cedar,Ash,Elm")
	v.reorder("order", "Elm", "Birch", "Elm,Birch,Cedar,Ash")
}

func (v visit) reorder(list, item, onto, want string) {
	v.t.Helper()
	v.Drag(v.Find(item, ""), v.Find(onto, "")).Says("moved")
	v.Expect(list, want)
}
