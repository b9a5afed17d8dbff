package cdpx

import (
	"context"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/skiff/skiff/cdpx/wire"
)

// aheadBinding is the function by which a script sends part of its answer before it returns. It exists only in the isolated world.
const aheadBinding = "skiffAhead"

// RunAhead starts a function of js/world, and returns once that has sent a part ahead or has ended. In the latter case the part is nil.
// The page can do nothing between the part and the result, so both tell of the same moment. The result may be awaited again.
func RunAhead[T any](ctx context.Context, in Runner, function string, args ...any) (part *T, _ Later[T], _ error) {
	w := in.isolatedWorld()
	parts := make(chan string, 1)
	defer wire.On(w.Session, runtime.BindingCalled, func(e *runtime.EventBindingCalled) {
		if e.Name == aheadBinding && e.ExecutionContextID == w.Context && len(parts) == 0 {
			parts <- e.Payload
		}
	})()

	wire.Post(w.Session, runtime.AddBinding, runtime.AddBindingParams{Name: aheadBinding, ExecutionContextName: worldName})
	sent := send[T](w, function, args...)
	var result T
	var failure error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		result, failure = sent(w.Session.Context())
	}()
	later := func(ctx context.Context) (none T, _ error) {
		ctx, cancel := WhileAnswering(ctx)
		defer cancel()
		select {
		case <-ended:
			return result, failure
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}

	ctx, cancel := WhileAnswering(ctx)
	defer cancel()
	select {
	case payload := <-parts:
		part = new(T)
		return part, later, jsonv2.Unmarshal([]byte(payload), part, jsonv2.AllowInvalidUTF8(true))
	case <-ended:
		return nil, later, nil
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
}
