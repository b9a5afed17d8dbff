package query

import (
	"context"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/outline"
	"github.com/skiff/skiff/cdpx/read"
)

// SignIn is the step of signing in that a page shows. A part that it lacks is zero.
type SignIn struct {
	Account, Password locate.Locator
	Button            locate.Locator // sends those fields or, without them, leads to the form
	Code              locate.Locator // the field for a one-time code
}

// Asks reports whether the step has a field for an account or a password.
func (s SignIn) Asks() bool { return !s.Account.IsZero() || !s.Password.IsZero() }

// rank orders steps by how surely they are the sign-in form.
func (s SignIn) rank() int {
	for i, shows := range []bool{!s.Password.IsZero(), !s.Code.IsZero(), !s.Account.IsZero(), !s.Button.IsZero()} {
		if shows {
			return 4 - i
		}
	}
	return 0
}

// signInParts mirrors the result of signInParts in signin.js.
type signInParts struct {
	Account  *read.Found `json:"account"`
	Password *read.Found `json:"password"`
	Button   *read.Found `json:"button"`
	Code     *read.Found `json:"code"`
}

// FindSignIn returns the likeliest sign-in step of all the frames on show.
func FindSignIn(ctx context.Context, r *read.Reader) (best SignIn, err error) {
	err = inspect(ctx, r, locate.Locator{}, func(ctx context.Context, snapshot *outline.Snapshot, _ *outline.Node) error {
		asked := map[*outline.Document]bool{}
		for n := range snapshot.Root.All() {
			d := r.DocumentOf(n)
			if d == nil || asked[n.Doc] {
				continue
			}
			asked[n.Doc] = true
			parts, err := cdpx.Run[signInParts](ctx, d, "signInParts")
			if err != nil && !d.MovedOn(err) {
				return err
			}
			locator := func(f *read.Found) locate.Locator {
				if f == nil {
					return locate.Locator{}
				}
				return locate.Locator{UID: d.Identify(*f).UID.String()}
			}
			step := SignIn{locator(parts.Account), locator(parts.Password), locator(parts.Button), locator(parts.Code)}
			if step.rank() > best.rank() {
				best = step
			}
		}
		return nil
	})
	return best, err
}
