package debugger

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

// Search returns a line for each match after the first skip, up to count, and whether more follow.
// Each source's matches come under its own line.
func Search(
	ctx context.Context, sources []*Source, pattern *regexp.Regexp, skip, count int, mask Mask,
) (report string, matches int, more bool, err error) {
	var out []string
	for _, s := range sources {
		text, err := s.Read(ctx, mask)
		if gone(err) {
			continue
		} else if err != nil {
			return "", 0, false, err
		}
		found := pattern.FindAllStringIndex(text.Body, skip+count-matches+1)
		skipped := min(skip, len(found))
		skip, found = skip-skipped, found[skipped:]
		if more = len(found) > count-matches; more {
			found = found[:count-matches]
		}
		if len(found) > 0 {
			out = append(out, s.id+" "+s.address())
		}
		at, done := text.Start, 0
		for _, match := range found {
			at, done = at.after(text.Body[done:match[0]]), match[0]
			out = append(out, fmt.Sprintf("%s| %s", at, strings.TrimSpace(text.excerpt(done, ""))))
		}
		if matches += len(found); more {
			break
		}
	}
	return strings.Join(out, "\n"), matches, more, nil
}
