// Package jar reads and writes the cookies and storage of a browser context.
package jar

import (
	"context"
	"slices"

	"github.com/skiff/skiff/browser/internal/contexts"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/wire"
)

// Jar is the cookies and storage that a client may reach, as of one call.
type Jar struct {
	// Limited says that the context is the user's, so that only the sites of
	// tabs that the caller opened or selected are in reach.
	Limited bool

	context *contexts.Context
	root    *wire.Session
	origins []string // those in reach that are known to have been visited
}

// New returns the jar of a context that has visited those origins.
func New(c *contexts.Context, visited []string, limited bool) *Jar {
	return &Jar{Limited: limited, context: c, root: c.Browser.Session(), origins: visited}
}

// Export is a saved session, and what it lacks.
type Export struct {
	State   storage.State
	Limited bool // as in Jar
	Omitted []fault.Omission
}

const useAProfile = "If the sign-in needs it, call browser_launch with a userDataDir and sign in there."

// Export returns the cookies in reach and the storage of the origins visited. Where the tabs differ on a
// key of sessionStorage, the first wins. seed may be nil.
func (j *Jar) Export(ctx context.Context, tabs []Tab, seed *Seed) (export Export, err error) {
	origins := make([]storage.Origin, len(j.origins))
	for i, origin := range j.origins {
		origins[i].Origin = origin
	}
	export.Limited = j.Limited
	if export.Omitted, err = j.collectStorage(ctx, origins); err != nil {
		return Export{}, err
	}
	export.Omitted = append(export.Omitted, collectSessionStorage(ctx, tabs, seed, origins)...)
	if !j.context.Browser.IsTemporary() && !j.context.IsFresh() && !j.Limited {
		export.Omitted = append(export.Omitted, fault.Omission{
			What: "the storage, but not the cookies, of sites that this profile visited only before skiff came",
			Next: "If you need such a site, open it and export again.",
		})
	}
	export.State.Origins = slices.DeleteFunc(origins, storage.Origin.IsEmpty)
	if export.State.Cookies, err = j.Cookies(ctx, nil); err != nil {
		return Export{}, err
	}
	for _, what := range export.State.ShedDatabases() {
		export.Omitted = append(export.Omitted, fault.Omission{What: what, Next: useAProfile})
	}
	return export, nil
}
