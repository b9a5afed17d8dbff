package call

import (
	"strconv"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func TestArgumentsAreBoundedInCountAndDepth(t *testing.T) {
	list := func(count int) string { return "[" + strings.Repeat("0,", count-1) + "0]" }
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	field := func(value string) string { return `{"value":` + value + `}` }
	half := strconv.Quote(field(list(maxValues / 2)))
	for _, c := range []struct{ name, fields, refusal string }{
		{"at the count", field(list(maxValues - 6)), ""},
		{"past the count", field(list(maxValues - 5)), "names and values"},
		{"at the depth", field(nested(maxDepth - 3)), ""},
		{"past the depth", field(nested(maxDepth - 2)), "deep"},
		{"inside one string", half, ""},
		{"spread over strings", half + "," + half, "names and values"},
	} {
		_, err := sampleSpec().Check([]byte(`{"fields":[`+c.fields+`]}`), nil)
		refused := fault.Is(err, fault.InvalidArgument) && strings.Contains(err.Error(), c.refusal)
		if refused != (c.refusal != "") {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}
