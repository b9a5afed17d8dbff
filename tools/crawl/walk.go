package crawl

import (
	"context"
	"slices"
	"sync"
)

// lookAhead is how many finished pages may wait for an earlier one, in a crawl that takes them in order.
const lookAhead = 64

// A visiting is a link that has been handed out, and then what came of it.
type visiting[P any] struct {
	link  Link
	page  P
	err   error
	ended bool
}

// Walk visits the crawl's links, up to width at once, until there are none or it has enough pages. It hands each result to
// done, one at a time, which is where the crawl is told of it. Walk stops at the first error.
func Walk[P any](
	ctx context.Context, c *Crawl, width int, visit func(context.Context, string) (P, error), done func(Link, P) error,
) error {
	var visits sync.WaitGroup
	defer visits.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var open []*visiting[P] // in the order of their start
	ended := make(chan *visiting[P], width)
	for running := 0; ctx.Err() == nil; running-- {
		for running < width && len(open) < width+lookAhead && c.kept+len(open) < c.Pages {
			link, found := c.next(len(open) > 0 && open[0].link.IsFirst())
			if !found {
				break
			}
			v := &visiting[P]{link: link}
			open = append(open, v)
			running++
			visits.Go(func() {
				v.page, v.err = visit(ctx, link.URL)
				ended <- v
			})
		}
		if err := c.failure(); err != nil || running == 0 {
			return err
		}
		latest := <-ended
		if latest.err != nil {
			return latest.err
		}
		latest.ended = true
		for {
			at := slices.IndexFunc(open, func(v *visiting[P]) bool { return v.ended })
			if at < 0 || at > 0 && c.InOrder {
				break
			}
			link := open[at].link
			if err := done(link, open[at].page); err != nil {
				return err
			}
			c.visited(link)
			open = slices.Delete(open, at, at+1)
		}
	}
	return ctx.Err()
}
