package launch

import (
	"math/rand/v2"
	"net/url"
	"time"

	"github.com/chromedp/cdproto/emulation"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/trust"
)

// Viewport is the size of a page in CSS pixels.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// DefaultViewport is the size of a page unless another is asked for.
var DefaultViewport = Viewport{Width: 1280, Height: 720}

// maxViewportSide keeps a screenshot of the viewport within what the browser can draw.
const maxViewportSide = 8192

// Check refuses a size that a page cannot have.
func (v Viewport) Check() error {
	if min(v.Width, v.Height) < 1 || max(v.Width, v.Height) > maxViewportSide {
		return fault.New(fault.InvalidArgument, "a viewport of %dx%d is out of range", v.Width, v.Height).
			Then("Give a width and a height from 1 to %d.", maxViewportSide)
	}
	return nil
}

// Metrics returns the emulation of a page, and a screen, of that size.
func (v Viewport) Metrics() emulation.SetDeviceMetricsOverrideParams {
	width, height := int64(v.Width), int64(v.Height)
	return emulation.SetDeviceMetricsOverrideParams{Width: width, Height: height, ScreenWidth: width, ScreenHeight: height}
}

// Options describes a browser to start. The zero value is a good one.
type Options struct {
	Headless    bool     // also taken as true where there is no display
	Executable  string   // found by Channel if empty
	Channel     string   // such as "chrome" or "msedge"; the best installed browser if empty
	UserDataDir string   // a temporary profile if empty
	Profile     string   // the profile within UserDataDir
	Args        []string // further flags
	UserAgent   string
	Viewport    Viewport     // 1280x720 if zero
	Proxy       *url.URL     // may hold a password
	Trust       *trust.Roots // may be nil
	Behavior    Behavior
}

// resolved fills in what o leaves open.
func (o Options) resolved() (Options, error) {
	o.Headless = o.Headless || !HasDisplay()
	if o.Viewport == (Viewport{}) {
		o.Viewport = DefaultViewport
	}
	var err error
	o.Executable, err = Find(o)
	return o, err
}

// maxSlowMo keeps a slowed call well within a client's patience.
const maxSlowMo = 30 * time.Second

// Behavior is how skiff behaves in a browser, however it came by it.
type Behavior struct {
	Stealth bool
	SlowMo  time.Duration // the pause before each action
	Pacing  Pacing
}

// Pacing is a pause of varying length before each action. Unlike SlowMo, a model cannot shorten it.
type Pacing struct{ Min, Max time.Duration }

// Pause returns how long to wait before the next action.
func (b Behavior) Pause() time.Duration {
	paced := b.Pacing.Min + rand.N(b.Pacing.Max-b.Pacing.Min+1)
	return min(max(b.SlowMo, paced), maxSlowMo)
}

// BehaviorRequest is a Behavior as a model asks for it. What it leaves out is as configured.
type BehaviorRequest struct {
	Stealth  *bool
	SlowMoMs *int
}

func (b Behavior) with(request BehaviorRequest) Behavior {
	if request.Stealth != nil {
		b.Stealth = *request.Stealth
	}
	if request.SlowMoMs != nil {
		b.SlowMo = time.Duration(min(int64(*request.SlowMoMs), maxSlowMo.Milliseconds())) * time.Millisecond
	}
	return b
}
