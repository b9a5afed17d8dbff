// Package relay makes the user's own browser look like a CDP endpoint, by way
// of skiff's extension.
//
// The extension, in the folder of that name, decides what each client may reach
// and answers what chrome.debugger will not. This package authenticates both
// sides and carries their messages. It keeps no state about tabs, so any skiff
// can host it: the first to bind the port does, and the rest stand by.
package relay

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/skiff/skiff/browser/internal/direct"
	"github.com/skiff/skiff/cdpx/await"
	"github.com/skiff/skiff/cdpx/fault"
)

// The port and the tab group, unless the owner chooses others.
const (
	DefaultPort  = 9333
	DefaultTitle = "skiff"
	DefaultColor = "blue"
)

const (
	// arrivalLimit is how long a running extension may take to notice a new relay.
	arrivalLimit = 8 * time.Second
	// askLimit is how long the holder of the port may take to answer.
	askLimit = 3 * time.Second
	// askInterval paces questions to the host, and standbyInterval tries for
	// the port. No event tells of either in another process.
	askInterval     = 50 * time.Millisecond
	standbyInterval = 250 * time.Millisecond
	maxAnswerBytes  = 64 << 10
)

// Config is what the person who started skiff chose.
type Config struct {
	Home    string // where the pairing secret is kept
	Port    int
	Browser string // the name of one of several connected browsers
	Group   Group
}

// Group is the tab group in which a client's tabs go.
type Group struct {
	Title string `json:"title"`
	Color string `json:"color"`
}

// Colors returns the colours that a tab group can have.
func Colors() []string {
	return []string{"grey", "blue", "red", "yellow", "green", "pink", "purple", "cyan", "orange"}
}

// Relay is one skiff's share in the relay. It is safe for concurrent use.
type Relay struct {
	config Config
	agent  string // by which the extension knows this skiff's tabs again
	life   context.Context
	end    context.CancelFunc
	tasks  sync.WaitGroup

	mu      sync.Mutex
	pairing pairing // zero until joined
}

// New returns a relay that touches neither the disk nor the port before it is used.
func New(config Config) *Relay {
	r := &Relay{config: config, agent: rand.Text()}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// Close gives up the port, if this skiff has it, for another to take over.
func (r *Relay) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.end()
	r.tasks.Wait()
}

// Address returns the relay's host and port.
func (r *Relay) Address() string { return "127.0.0.1:" + strconv.Itoa(r.config.Port) }

// Endpoint waits for the extension, and returns this skiff's CDP address. That holds a token.
func (r *Relay) Endpoint(ctx context.Context) (string, error) { return r.endpointOf(ctx, r.agent) }

// NewAgent returns Endpoint for one more agent, whose tabs no other reaches.
func (r *Relay) NewAgent() func(context.Context) (string, error) {
	agent := rand.Text()
	return func(ctx context.Context) (string, error) { return r.endpointOf(ctx, agent) }
}

func (r *Relay) endpointOf(ctx context.Context, agent string) (string, error) {
	p, err := r.await(ctx, func(s status) error {
		_, err := s.choose(r.config.Browser)
		return err
	})
	if err != nil {
		return "", err
	}
	return r.endpoint(p, url.Values{"agent": {agent}}), nil
}

// PublicEndpoint returns a CDP address for other programs, which stays the same
// from run to run. Each connection to it is an agent of its own.
func (r *Relay) PublicEndpoint(ctx context.Context) (string, error) {
	p, err := r.await(ctx, func(status) error { return nil })
	if err != nil {
		return "", err
	}
	return r.endpoint(p, url.Values{}), nil
}

func (r *Relay) endpoint(p pairing, query url.Values) string {
	query.Set("token", p.sign(roleClient))
	query.Set("group", r.config.Group.Title)
	query.Set("color", r.config.Group.Color)
	if r.config.Browser != "" {
		query.Set("browser", r.config.Browser)
	}
	return "ws://" + r.Address() + "/cdp?" + query.Encode()
}

// await waits for a genuine host whose status passes check.
func (r *Relay) await(ctx context.Context, check func(status) error) (pairing, error) {
	p, err := r.join()
	if err != nil {
		return p, err
	}
	deadline := time.After(arrivalLimit)
	for {
		s, err := r.askHost(ctx, p)
		if err == nil {
			err = check(s)
		}
		if !fault.Is(err, fault.BrowserLost) {
			return p, err
		}
		select {
		case <-time.After(askInterval):
		case <-deadline:
			return p, err
		case <-ctx.Done():
			return p, context.Cause(ctx)
		}
	}
}

// join starts, once, to host the relay or to stand by.
func (r *Relay) join() (_ pairing, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.pairing.Secret == "" {
		if r.pairing, err = loadPairing(r.config.Home, r.config.Port); err == nil {
			p := r.pairing
			r.tasks.Go(func() { r.hostWhenFree(p) })
		}
	}
	return r.pairing, err
}

func (r *Relay) hostWhenFree(p pairing) {
	for {
		if listener, err := new(net.ListenConfig).Listen(r.life, "tcp", r.Address()); err == nil {
			(&host{pairing: p}).serve(r.life, listener)
		}
		if await.Sleep(r.life, standbyInterval) != nil {
			return
		}
	}
}

// askHost returns the host's status. The token is sent only to one that has proved itself.
func (r *Relay) askHost(ctx context.Context, p pairing) (status, error) {
	var (
		s      status
		answer challenge
		nonce  = rand.Text()
	)
	const elsewhere = "Ask the user to choose a free port with --port, both for skiff and for `skiff extension DIR`."
	err := r.get(ctx, "/proof?nonce="+nonce, &answer)
	if _, unanswered := errors.AsType[net.Error](err); !unanswered && !errors.Is(err, io.EOF) && !p.verify(answer.Proof, roleHost, nonce) {
		return s, fault.New(fault.Permission, "port %d is held by another program, or by a skiff with another SKIFF_HOME", p.Port).
			Then(elsewhere)
	}
	if err == nil {
		err = r.get(ctx, "/status?token="+p.sign(roleClient), &s)
	}
	if err != nil {
		return s, fault.New(fault.BrowserLost, "port %d cannot be opened for the extension, and no skiff answers there", p.Port).
			Then(elsewhere).Because(err)
	}
	return s, nil
}

func (r *Relay) get(ctx context.Context, path string, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	response, err := direct.Get(ctx, "http://"+r.Address()+path)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(answer)
}

// status is what the host knows of extensions.
type status struct {
	Port     int      `json:"port"`
	Browsers []string `json:"browsers"`
	Refused  bool     `json:"refused"` // the last extension to call failed the handshake
}

// choose returns the index of the wanted browser or, if none is named, of the only one.
func (s status) choose(wanted string) (int, error) {
	at := slices.IndexFunc(s.Browsers, func(name string) bool { return strings.EqualFold(name, wanted) })
	names := strings.Join(s.Browsers, ", ")
	switch {
	case at >= 0:
		return at, nil
	case len(s.Browsers) == 0 && s.Refused:
		return 0, fault.New(fault.BrowserLost,
			"the skiff extension that calls on port %d is from another version of skiff, or paired with another SKIFF_HOME", s.Port).
			Then("Ask the user to run `%s` on the extension's folder, and to reload it at chrome://extensions.", s.command("extension DIR"))
	case len(s.Browsers) == 0:
		return 0, fault.New(fault.BrowserLost, "the skiff extension is not connected on port %d", s.Port).
			Then("Ask the user to open Chrome, and to click the skiff icon and Connect if it shows \"off\". "+
				"If it is not installed, `%s` gives the steps, and `%s` opens a browser that has it. Then repeat the call.",
				s.command("extension DIR"), s.command("browser start"))
	case wanted != "":
		return 0, fault.New(fault.BrowserLost, "no browser named %q is connected, only: %s", wanted, names).
			Then("Ask the user to open that browser, or to give --extension-browser one of those names.")
	case len(s.Browsers) > 1:
		return 0, fault.New(fault.Ambiguous, "several browsers have the skiff extension connected: %s", names).
			Then("Ask the user to choose one with --extension-browser NAME, or to disconnect the others.")
	}
	return 0, nil
}

func (s status) command(words string) string {
	if s.Port == DefaultPort {
		return "skiff " + words
	}
	return "skiff " + words + " --port " + strconv.Itoa(s.Port)
}
