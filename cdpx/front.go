package cdpx

import (
	"context"
	"net/http"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/render"
)

// A sign-in page or a challenge has little on it. Longer pages are not examined unasked, which keeps them fast.
const (
	longestWallLines    = 300
	largestWallElements = 1500
	largestFrontMarkup  = 2 << 20
	frontLimit          = 2 * time.Second
)

// Front is what a tab presents to a visitor: enough to tell a page from a wall in front of it.
type Front struct {
	URL          string
	RequestedURL string // before any redirect
	Status       int
	Header       http.Header
	HTML         string // as rendered, less what is hidden; empty if it is too large
	Text         string // with that of its frames
}

// Front returns what the tab presents now.
func (p *Page) Front(ctx context.Context) (front Front, err error) {
	err = p.use(ctx, func(ctx context.Context) (err error) {
		front, err = acrossNavigations(ctx, p, func(ctx context.Context) (Front, error) {
			if _, err := p.readPage(ctx); err != nil {
				return Front{}, err
			}
			return p.front(ctx)
		})
		return err
	})
	return front, err
}

// FrontIfShort is Front for a page that has just been read. It returns nil for one that is too long to be a wall, or does not answer.
func (p *Page) FrontIfShort(ctx context.Context) (front *Front) {
	_ = p.use(ctx, func(ctx context.Context) error { // a blocked page is the next call's to report
		front = p.frontIfShort(ctx)
		return nil
	})
	return front
}

func (p *Page) frontIfShort(ctx context.Context) *Front {
	ctx, cancel := context.WithTimeout(ctx, frontLimit)
	defer cancel()
	main, err := p.mainDocument(ctx)
	if err != nil {
		return nil
	}
	if p.hasRead(main) {
		if len(p.latest.Lines) > longestWallLines {
			return nil
		}
	} else if elements, err := run[int](ctx, main, "countElements"); err != nil || elements > largestWallElements {
		return nil
	}
	front, err := p.front(ctx)
	if err != nil {
		return nil
	}
	return &front
}

func (p *Page) hasRead(d *document) bool { return p.latest != nil && p.latest.Root == d.tree }

func (p *Page) front(ctx context.Context) (Front, error) {
	main, err := p.mainDocument(ctx)
	if err != nil {
		return Front{}, err
	}
	limit, _ := jsonv2.Marshal(largestFrontMarkup) // a number always encodes
	type serialized struct {
		HTML string `json:"html"`
	}
	page, err := ask(ctx, main.session, callCommand[serialized](), runtime.CallFunctionOnParams{
		FunctionDeclaration: render.Serializer(), ObjectID: main.object, ReturnByValue: new(true),
		Arguments: []*runtime.CallArgument{{Value: jsonv2.Value("[]")}, {Value: limit}},
	})
	if err != nil {
		return Front{}, err
	}
	if page.Exception != nil {
		return Front{}, scriptError("serialize", page.Exception)
	}
	front := Front{URL: p.Info().URL, HTML: page.Result.Value.HTML, Header: http.Header{}}
	if p.hasRead(main) {
		front.Text = p.latest.Root.PlainText()
	}
	// A navigation's request has its loader's id.
	if hops := p.Network.Hops(string(peek(p, func() loadState { return p.loading }).loader)); len(hops) > 0 {
		front.RequestedURL = hops[0].URL
		if response := hops[len(hops)-1].Response; response != nil {
			front.Status = response.Status
			for name, value := range response.Headers {
				front.Header.Add(name, value)
			}
		}
	}
	return front, nil
}
