package page

import (
	"context"
	"strings"
	"time"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/console"
	"github.com/skiff/skiff/cdpx/sourcemap"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

// WarnOfMaps says which of the source maps that a call needed could not be used.
func WarnOfMaps(env *call.Env, mapper *sourcemap.Mapper) {
	env.WarnEach(mapper.Problems())
}

// nameErrors words the errors that an action raised. On a page that is being built on this machine, each names its
// place in the source. Other sites' errors are common and seldom the caller's to fix, so their maps wait for a listing.
func nameErrors(env *call.Env, errors []console.Message) (names []string) {
	const mapLimit = 3 * time.Second
	if len(errors) > 0 && env.Page != nil && isOnThisMachine(env.Page.Info().URL) {
		ctx, stop := env.Page.WhileUnblocked(env.Page.Session().Context())
		defer stop()
		ctx, cancel := context.WithTimeout(ctx, mapLimit)
		defer cancel()
		if mapper := env.Page.Mapper(); ctx.Err() == nil {
			console.Explain(ctx, errors, mapper, env.Mask)
			WarnOfMaps(env, mapper)
		}
	}
	for _, message := range errors {
		if text, at := message.Headline(); at.Mapped {
			names = append(names, budget.Label(env.Mask(text), longestProblem)+" at "+at.String())
		} else {
			names = append(names, budget.Label(env.Mask(message.Text), longestProblem))
		}
	}
	return names
}

func isOnThisMachine(address string) bool {
	site, _, _ := security.SplitURL(address)
	return site.IsLocal() || strings.HasPrefix(address, "file:")
}
