package harness

import (
	"fmt"
	"net/http"
)

// Ballast shows nothing, but makes a page large enough for skiff's in-page rules to decide
// roles, names and states alone. On a small page they come from Accessibility.getFullAXTree.
const Ballast = `<script>addEventListener('DOMContentLoaded', () => { const box = document.createElement('div'); box.hidden = true;
	for (let i = 0; i < 1500; i++) box.append(document.createElement('b')); document.documentElement.append(box); })</script>`

// RouteDifferences reads html with and without Ballast, and describes where the outlines differ.
// Each time, it takes the steps before it reads. The page with Ballast stays open.
func (s *Skiff) RouteDifferences(site *Site, html string, steps ...func()) (differences []string) {
	s.tb.Helper()
	read := func(page string) []string {
		url := site.Handle(fmt.Sprint("/route-", site.pages.Add(1)), func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, http.StatusOK, page) })
		s.MustCall("browser_goto", Args{"snapshot": false, "url": url})
		for _, step := range steps {
			step()
		}
		return elementLines(s.Snapshot())
	}
	small, large := read(html), read(html+Ballast)
	if len(small) != len(large) {
		return []string{fmt.Sprintf("%d elements when small, %d when large:\nsmall: %q\nlarge: %q", len(small), len(large), small, large)}
	}
	for i := range small {
		if small[i] != large[i] {
			differences = append(differences, fmt.Sprintf("small: %s\nlarge: %s", small[i], large[i]))
		}
	}
	return differences
}

// elementLines returns what an outline says of its elements, without their uids.
func elementLines(reply *Reply) (lines []string) {
	for _, e := range reply.Outline() {
		if e.UID != "" {
			lines = append(lines, fmt.Sprintf("%s %q %s", e.Role, e.Name, e.States))
		}
	}
	return lines
}
