package browser

import (
	"context"

	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/cdpx/fault"
)

// Arrival is how a client came by a browser.
type Arrival string

// The ways to come by one.
const (
	Launched    Arrival = "launched"
	Attached    Arrival = "attached"
	AlreadyOpen Arrival = "already-open"
)

// Connect attaches to the browser at endpoint, or at the configured one if that
// is empty. The present browser is given up only once the new one has answered.
func (c *Client) Connect(ctx context.Context, endpoint string, behavior launch.BehaviorRequest) (*launch.Browser, error) {
	if err := c.mayChooseBrowser(); err != nil {
		return nil, err
	}
	bs := c.browsers
	source, err := bs.launcher.Connect(endpoint, behavior)
	if err != nil {
		return nil, err
	}
	if err := bs.lock(ctx); err != nil {
		return nil, err
	}
	defer bs.unlock()
	t, err := bs.start(ctx, source)
	if err != nil {
		return nil, err
	}
	return t.browser, nil
}

// Launch replaces the browser that belongs to no named profile with a new one.
// A request that is refused leaves it alone.
func (c *Client) Launch(ctx context.Context, request launch.Request) (b *launch.Browser, warnings []string, err error) {
	if c.confined() {
		return c.renew(ctx)
	}
	options, warnings, err := c.config.Launch.Grant(request)
	if err != nil {
		return nil, nil, err
	}
	bs := c.browsers
	if err := bs.lock(ctx); err != nil {
		return nil, nil, err
	}
	defer bs.unlock()
	bs.drop(ofProfile("")) // first, since it may hold the profile
	t, err := bs.start(ctx, bs.launcher.Launch(options))
	if err != nil {
		return nil, nil, err
	}
	return t.browser, warnings, nil
}

// LaunchDetached starts a browser with a debugging port and attaches to it. The
// present browser is given up only once the new one has answered, unless it holds the profile.
func (c *Client) LaunchDetached(ctx context.Context, request launch.DetachedRequest) (
	b *launch.Browser, options launch.DetachedOptions, warnings []string, err error,
) {
	if err := c.mayChooseBrowser(); err != nil {
		return nil, options, nil, err
	}
	if options, warnings, err = c.config.Launch.GrantDetached(request); err != nil {
		return nil, options, nil, err
	}
	bs := c.browsers
	if err := bs.lock(ctx); err != nil {
		return nil, options, nil, err
	}
	defer bs.unlock()
	bs.drop(func(b *launch.Browser) bool { return b.Options().UserDataDir == options.UserDataDir })
	d, err := bs.launcher.StartDetached(ctx, options)
	if err != nil {
		return nil, options, nil, err
	}
	t, err := bs.start(ctx, bs.launcher.Attach(d.Socket.String(), options.Behavior))
	if err != nil {
		d.Kill()
		return nil, options, nil, err
	}
	bs.source = bs.launcher.Attach(d.Socket.Host, options.Behavior)
	err = t.claimBlankTab(ctx)
	t.placeWindow(ctx, options.Headless)
	return t.browser, options, warnings, err
}

// Terminate ends the attached browsers that this client started, and reports whether there were any.
func (c *Client) Terminate() bool {
	_ = c.browsers.lock(context.Background()) // fails only if the context ends
	defer c.browsers.unlock()
	return c.browsers.launcher.Terminate()
}

// OpenProfile makes a named profile's browser the present one, and leaves the
// others open. It attaches if that browser is running, and else launches it.
func (c *Client) OpenProfile(ctx context.Context, name string, request launch.Request) (*launch.Browser, Arrival, error) {
	if err := c.mayChooseBrowser(); err != nil {
		return nil, "", err
	}
	p, err := c.config.Launch.FindProfile(name)
	if err != nil {
		return nil, "", err
	}
	if request.UserDataDir != "" {
		return nil, "", fault.New(fault.InvalidArgument, "profile and userDataDir both choose the browser's data").Then("Pass only one of them.")
	}
	bs := c.browsers
	if err := bs.lock(ctx); err != nil {
		return nil, "", err
	}
	defer bs.unlock()
	t, arrival := bs.withProfile(p.Name), AlreadyOpen
	if t != nil && !t.browser.Lost() {
		bs.makePresent(t)
	} else {
		bs.drop(ofProfile(p.Name)) // a lost one may still hold the folder
		if t, err = bs.start(ctx, bs.launcher.Named(p, request)); err != nil {
			return nil, "", err
		}
		if !t.browser.Attached() {
			return t.browser, Launched, nil
		}
		arrival = Attached
	}
	if request.UnmetBy(t.browser) {
		c.warn("The browser of %q was running already, so the launch options were not applied. "+
			"If skiff launched it, call browser_close with that profile first.", p.Name)
	}
	return t.browser, arrival, nil
}

// CloseProfile ends a named profile's browser, or disconnects from it, and leaves the others open.
func (c *Client) CloseProfile(ctx context.Context, name string) error {
	p, err := c.config.Launch.FindProfile(name)
	if err != nil {
		return err
	}
	bs := c.browsers
	if err := bs.lock(ctx); err != nil {
		return err
	}
	defer bs.unlock()
	if bs.withProfile(p.Name) == nil {
		return fault.New(fault.NotFound, "the profile %q is not open", p.Name).Then("Call browser_list_pages to see which are.")
	}
	bs.drop(ofProfile(p.Name))
	return nil
}

func ofProfile(name string) func(*launch.Browser) bool {
	return func(b *launch.Browser) bool { return b.Profile == name }
}
