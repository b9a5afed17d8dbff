package inspect

import (
	"context"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/inspect"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

const mostProperties = 25

type elementArgs struct {
	page.Target
	Properties []string `json:"properties" desc:"CSS properties to trace to their rules"`
	call.OnTab
}

var inspectElement = call.Tool[elementArgs, struct{}]{
	Name: "browser.inspect",
	Summary: "Say why an element looks or acts as it does: its box, what hides, covers or overflows it, its CSS rules and its listeners, " +
		"with file:line. Inspect body to find what widens the page.",
	Effect:   call.Reads,
	Toolsets: []string{toolset},
	Tab:      call.QueuedTab,
	Example:  `{"selector":".price","properties":["color"]}`,
	Run: func(ctx context.Context, env *call.Env, a elementArgs) (struct{}, error) {
		if len(a.Properties) > mostProperties {
			return struct{}{}, fault.New(fault.InvalidArgument, "a call traces at most %d properties", mostProperties).
				Then("Pass fewer, or none to see all the element's rules.")
		}
		for i, name := range a.Properties {
			a.Properties[i] = cssName(name)
		}
		mapper := env.Page.Mapper()
		report, frame, err := inspect.Element(ctx, env.Reader, mapper, a.Locator(env), a.Properties)
		if err != nil {
			return struct{}{}, err
		}
		env.SetFrame(frame)
		env.Text(report)
		page.WarnOfMaps(env, mapper)
		return struct{}{}, nil
	},
}

// cssName takes a property as scripts spell it too, as in zIndex.
func cssName(name string) string {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, "--") {
		return name
	}
	var spelled strings.Builder
	for i, r := range name {
		if i > 0 && r >= 'A' && r <= 'Z' && name[i-1] >= 'a' {
			spelled.WriteByte('-')
		}
		spelled.WriteRune(r)
	}
	return strings.ToLower(spelled.String())
}
