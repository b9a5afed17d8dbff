package debugger

import (
	"context"
	"fmt"
	"strings"

	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/sourcemap"
)

// Stack is a pause with the places at which its frames were written.
type Stack struct {
	*Pause
	Mapper *sourcemap.Mapper

	written []sourcemap.Position
}

// Mapped returns the innermost frames of p, up to depth. It loads only the source maps of those.
func (p *Pause) Mapped(ctx context.Context, depth int) Stack {
	s := Stack{Pause: p, Mapper: p.mapper()}
	for _, f := range p.frames[:min(depth, len(p.frames))] {
		at, _ := f.source.written(ctx, s.Mapper, positionOf(f.Location))
		s.written = append(s.written, at)
	}
	return s
}

// Where returns the place in the source or, without a map, in the script.
func (s Stack) Where() string {
	if at := s.written[0]; at.Mapped {
		return outline.Shorten(at.File, longestAddress) + ":" + positionAt(at).String()
	}
	return s.Pause.Where()
}

// From returns the frames from the one at index on, a line each.
func (s Stack) From(index int) string {
	var lines []string
	for i := index; i < len(s.written); i++ {
		lines = append(lines, s.line(i))
	}
	return strings.Join(lines, "\n")
}

func (s Stack) line(index int) string {
	f := s.frames[index]
	name := outline.Quote(outline.Shorten(f.FunctionName, longestName))
	if f.FunctionName == "" {
		name = "(anonymous)"
	}
	if at := s.written[index]; at.Mapped {
		return fmt.Sprintf("#%d %s at %s, in %s %s", index, name, oneLine(at.String()), f.source.id, positionOf(f.Location))
	}
	return fmt.Sprintf("#%d %s at %s %s %s", index, name, f.source.id, f.source.address(), positionOf(f.Location))
}

// Describe returns what a caller needs first: what was thrown, the code, and the nearest variables.
func (s Stack) Describe(ctx context.Context, mask Mask) string {
	const contextLines, nearestVariables = 2, 12
	ctx, cancel := whileAnswering(ctx)
	defer cancel()
	top := s.frames[0]
	parts := []string{s.line(0)}
	if s.thrown != nil {
		parts = append(parts, "thrown: "+describe(s.thrown, mask))
	}
	// The place alone is still true if the page does not give the rest.
	if code, err := top.source.codeAt(ctx, s.Mapper, positionOf(top.Location), contextLines, mask); err == nil {
		parts = append(parts, code)
	}
	if variables, err := s.reader(mask).scopes(ctx, top, nearestVariables, true); err == nil && variables != "" {
		parts = append(parts, variables)
	}
	return strings.Join(parts, "\n")
}
