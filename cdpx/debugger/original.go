package debugger

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/sourcemap"
)

// Original is a file that a script was built from.
type Original struct {
	Name string

	text   string // empty if the map leaves it out
	script *Source
	pieces []piece // in the script's order
}

// piece is a place in an Original, and where its code went.
type piece struct{ written, served Position }

// FindOriginal returns the file of a source map whose path is or ends in name, or nil.
// An id or a whole address always means the script as it is served.
func (d *Debugger) FindOriginal(ctx context.Context, mapper *sourcemap.Mapper, name string, mask Mask) (*Original, error) {
	if isSourceID(name) || strings.Contains(name, "://") {
		return nil, nil
	}
	// A development server gives a built file the name of its original, and then no other map is needed.
	scripts, err := d.Find(ctx, name, mask)
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Ambiguous) {
		scripts, err = d.sourcesWhere(ctx, func(*Source) bool { return true })
	}
	if err != nil {
		return nil, err
	}
	name = strings.TrimLeft(strings.TrimPrefix(name, "./"), "/")
	found := map[string]*Original{}
	for _, script := range scripts {
		within, err := script.originals(ctx, mapper, name)
		if err != nil && !gone(err) {
			return nil, err
		}
		maps.Copy(found, within) // hot reloading adds a newer script for the same file
	}
	names := slices.Sorted(maps.Keys(found))
	switch {
	case found[name] != nil || len(names) == 0:
		return found[name], nil
	case len(names) == 1:
		return found[names[0]], nil
	}
	some := names[:min(len(names), mostCandidates)]
	return nil, fault.New(fault.Ambiguous, "%d source files fit %.200q, such as %q", len(names), name, some).
		Then("Pass the whole path of one.")
}

// originals returns the files that s was built from whose path is or ends in name.
func (s *Source) originals(ctx context.Context, mapper *sourcemap.Mapper, name string) (map[string]*Original, error) {
	m := mapper.Load(ctx, s.link)
	if m == nil {
		return nil, nil
	}
	body, err := bodyOf(ctx, s)
	found, ending := map[string]*Original{}, "/"+name
	for at, written := range m.Pieces(body) {
		if written.File != name && !strings.HasSuffix(written.File, ending) {
			continue
		}
		file := found[written.File]
		if file == nil {
			file = &Original{Name: written.File, text: m.Text(at.Line, at.Column), script: s}
			found[file.Name] = file
		}
		file.pieces = append(file.pieces, piece{positionAt(written), positionAt(at.From(s.Start.place()))})
	}
	return found, err
}

func positionAt(p sourcemap.Position) Position { return Position{p.Line, p.Column} }

// Read returns the file as it was written.
func (o *Original) Read(mask Mask) (Text, error) {
	if o.text == "" {
		return Text{}, fault.New(fault.NotFound, "the source map names %.200q, but does not hold its text", o.Name).
			Then("Read it in the project, and name places in it by line.")
	}
	return Text{mask(o.text), Position{1, 1}}, nil
}

// Served turns a place in the file into the place in the script of the first code from there on.
func (o *Original) Served(place Place, mask Mask) (Place, error) {
	from := place.Position
	if place.Text != "" {
		text, err := o.Read(mask)
		if err != nil {
			return place, err
		}
		if count := strings.Count(text.Body, place.Text); count != 1 {
			return place, notOnce(o.Name, place.Text, count)
		}
		before, _, _ := strings.Cut(text.Body, place.Text)
		from = text.Start.after(before)
	}
	later := slices.DeleteFunc(slices.Clone(o.pieces), func(p piece) bool { return p.written.compare(from) < 0 })
	if len(later) == 0 {
		return place, fault.New(fault.InvalidArgument, "the script has no code from line %d of %.200q or after it", from.Line, o.Name).
			Then("Choose an earlier line.")
	}
	first := slices.MinFunc(later, func(a, b piece) int { return a.written.compare(b.written) })
	return Place{Source: o.script.id, Position: first.served}, nil
}

// written returns where a place in s was written, and the text of that file if the map holds it.
func (s *Source) written(ctx context.Context, mapper *sourcemap.Mapper, at Position) (sourcemap.Position, string) {
	if m := mapper.Load(ctx, s.link); m != nil {
		within := at.place().Within(s.Start.place())
		if original, ok := m.Original(within.Line, within.Column); ok {
			return original, m.Text(within.Line, within.Column)
		}
	}
	return sourcemap.Position{}, ""
}

// codeAt returns the lines near a place in s, as they were written if a map tells.
func (s *Source) codeAt(ctx context.Context, mapper *sourcemap.Mapper, at Position, contextLines int, mask Mask) (string, error) {
	if original, text := s.written(ctx, mapper, at); text != "" {
		return Text{text, Position{1, 1}}.maskedAround(positionAt(original), contextLines, mask), nil
	}
	body, err := bodyOf(ctx, s)
	if err != nil {
		return "", err
	}
	return Text{body, s.Start}.maskedAround(at, contextLines, mask), nil
}
