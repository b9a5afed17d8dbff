// Package jsonld reads the schema.org data that pages embed, as they really write it.
package jsonld

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/skiff/skiff/extract/internal/dom"
)

// Thing is a JSON-LD value. Any member may be a string, an object, a reference
// or a list of those, so it has no fixed shape. The zero Thing is an absent one.
type Thing struct {
	value any
	byID  index
}

type index map[string]map[string]any

// Read returns the page's outermost objects, and those in their graphs and in the members named by holders.
func Read(doc *html.Node, holders ...string) []Thing {
	var found []Thing
	byID, holders := index{}, append([]string{"@graph"}, holders...)
	var visit func(any)
	visit = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				visit(item)
			}
		case map[string]any:
			found = append(found, Thing{value, byID})
			for _, holder := range holders {
				visit(value[holder])
			}
		}
	}
	for n := range dom.Elements(doc) {
		if n.Data != "script" || !strings.Contains(strings.ToLower(dom.Attr(n, "type")), "ld+json") {
			continue
		}
		// Some pages put several values in one script.
		for decoder := json.NewDecoder(strings.NewReader(repair(dom.OwnText(n)))); ; {
			var value any
			if decoder.Decode(&value) != nil {
				break
			}
			byID.add(value)
			visit(value)
		}
	}
	return found
}

// add keeps the fullest description of each @id.
func (x index) add(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			x.add(item)
		}
	case map[string]any:
		if id, _ := value["@id"].(string); id != "" && len(value) > len(x[id]) {
			x[id] = value
		}
		for _, member := range value {
			x.add(member)
		}
	}
}

// Items returns the items of a list, or else the value alone.
func (t Thing) Items() []Thing {
	list, isList := t.value.([]any)
	if !isList && t.value != nil {
		return []Thing{t}
	}
	items := make([]Thing, len(list))
	for i, item := range list {
		items[i] = Thing{item, t.byID}
	}
	return items
}

func (t Thing) first() any {
	if list, _ := t.value.([]any); len(list) > 0 {
		return list[0]
	}
	return t.value
}

// At follows a path of members, through references and the first item of any list.
func (t Thing) At(path ...string) Thing {
	for _, name := range path {
		members, _ := t.first().(map[string]any)
		id, _ := members["@id"].(string)
		if reference, ok := t.first().(string); ok {
			id = reference
		}
		if t.value = members[name]; t.value == nil {
			t.value = t.byID[id][name]
		}
	}
	return t
}

// Text returns a string, number or boolean, or an object's name.
func (t Thing) Text() string {
	for _, candidate := range []Thing{t, t.At("name"), t.At("name", "@value"), t.At("@value")} {
		switch value := candidate.first().(type) {
		case string:
			return dom.Squeeze(value)
		case float64:
			return strconv.FormatFloat(value, 'f', -1, 64)
		case bool:
			return strconv.FormatBool(value)
		}
	}
	return ""
}

// Types returns the object's types without their vocabulary, such as "NewsArticle".
func (t Thing) Types() []string {
	var types []string
	for _, item := range t.At("@type").Items() {
		name := item.Text()
		types = append(types, name[strings.LastIndexAny(name, "/:")+1:])
	}
	return types
}

// Is reports whether the object has one of the types.
func (t Thing) Is(types ...string) bool {
	return slices.ContainsFunc(t.Types(), func(name string) bool { return slices.Contains(types, name) })
}

// IsKindOf reports whether one of the object's types ends in kind, as NewsArticle does in Article.
func (t Thing) IsKindOf(kind string) bool {
	return slices.ContainsFunc(t.Types(), func(name string) bool { return strings.HasSuffix(name, kind) })
}
