// Package plain asks for an address over HTTP, without a browser but by the
// browser's way: under the same policy, through the same proxy, with a session's cookies.
package plain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/security/trust"
)

const (
	// maxRedirects is the Fetch standard's limit.
	maxRedirects = 20
	// mostReserved bounds the memory that a stated length gets before the body comes.
	mostReserved = 4 << 20
	accepted     = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
)

// ErrNotSpoken is the cause of a failure that a browser may not have, as with a certificate or a protocol.
var ErrNotSpoken = errors.New("the server may answer only a browser")

// Config is what a Client has in common with the browser.
type Config struct {
	Policy  *security.Policy
	Proxy   *url.URL         // nil leaves it to the environment
	Keyring *secrets.Keyring // may be nil
	Trust   *trust.Roots     // may be nil
}

// Client is safe for concurrent use.
type Client struct {
	policy *security.Policy
	http   func() *http.Client
}

// New returns a client that costs nothing until its first request.
func New(config Config) *Client {
	return &Client{policy: config.Policy, http: sync.OnceValue(func() *http.Client {
		stop := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		return &http.Client{Transport: config.Keyring.Transport(config.Trust.Transport(newTransport(config))), CheckRedirect: stop}
	})}
}

// Request asks for one address.
type Request struct {
	URL      string
	Agent    string
	MaxBytes int
	Cookies  []storage.Cookie
	Since    Validators // optional
}

// Validators make a request conditional, once it has been redirected to their address.
type Validators struct {
	URL          string `json:"url"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"modified,omitempty"`
}

// Response is a whole answer, decompressed.
type Response struct {
	URL       string // as a browser spells it, with no login
	Status    int
	Header    http.Header
	Body      []byte
	Truncated bool       // there was more than MaxBytes
	Redirects []Response // that led here, without their bodies
}

// Validators returns what asks whether r has changed.
func (r Response) Validators() Validators {
	v := Validators{URL: r.URL, ETag: r.Header.Get("ETag")}
	// A page could change again within the second in which it was sent.
	if modified := r.Header.Get("Last-Modified"); modified != r.Header.Get("Date") {
		v.LastModified = modified
	}
	return v
}

// Get follows redirects to an answer. An HTTP error status is no failure, and a body that ends early is one.
func (c *Client) Get(ctx context.Context, request Request) (Response, error) {
	if c.policy.NoFiles() {
		return Response{}, fault.New(fault.Permission, "a public connector reaches sites only through its browser").Then("Call web_fetch.")
	}
	jar, _ := cookiejar.New(nil) // it has no failure
	var redirects []Response
	at, err := whatwg.Parse(request.URL)
	for err == nil && len(redirects) <= maxRedirects {
		response, failure := c.ask(ctx, at, request, jar)
		if failure != nil || !response.isRedirect() {
			response.Redirects = redirects
			return response, failure
		}
		redirects = append(redirects, response)
		at, err = at.Parse(response.Header.Get("Location"))
	}
	if err != nil {
		return Response{}, fault.LoadFailure(request.URL, "it is no valid address, or redirects to none")
	}
	return Response{}, fault.LoadFailure(request.URL, "it redirects too often")
}

func (r Response) isRedirect() bool {
	return r.Header.Get("Location") != "" && slices.Contains([]int{
		http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect,
	}, r.Status)
}

// ask makes one request.
func (c *Client) ask(ctx context.Context, at *whatwg.Url, request Request, jar http.CookieJar) (Response, error) {
	bare := at.Clone()
	bare.SetUsername("")
	bare.SetPassword("")
	address := bare.Href(true)
	if err := c.check(at, address); err != nil {
		return Response{}, err
	}
	sent, err := http.NewRequestWithContext(ctx, http.MethodGet, at.Href(true), http.NoBody)
	if err != nil {
		return Response{}, failed(ctx, address, errors.Unwrap(err)) // browsers take paths, such as /100%, that net/url refuses
	}
	sent.Header = http.Header{"User-Agent": {request.Agent}, "Accept": {accepted}, "Accept-Language": {"en-US,en;q=0.9"}}
	setHeader(sent, "Cookie", cookiesFor(address, request.Cookies, jar.Cookies(sent.URL)))
	if request.Since.URL == address {
		setHeader(sent, "If-None-Match", request.Since.ETag)
		setHeader(sent, "If-Modified-Since", request.Since.LastModified)
	}
	answer, err := c.http().Do(sent)
	if err != nil {
		return Response{}, failed(ctx, address, errors.Unwrap(err))
	}
	defer answer.Body.Close()
	jar.SetCookies(sent.URL, answer.Cookies())
	response := Response{URL: address, Status: answer.StatusCode, Header: answer.Header}
	if response.isRedirect() || response.Status == http.StatusNotModified {
		return response, nil
	}
	if coding := answer.Header.Get("Content-Encoding"); coding != "" && coding != "identity" {
		return Response{}, failed(ctx, address, errors.New("its body is in an encoding that was not asked for"))
	}
	response.Body, response.Truncated, err = readBody(answer, request.MaxBytes)
	if err != nil {
		return Response{}, cmp.Or(context.Cause(ctx), error(fault.CutShort(address).Because(err)))
	}
	return response, nil
}

func (c *Client) check(at *whatwg.Url, address string) error {
	if at.Scheme() != "http" && at.Scheme() != "https" {
		return fault.LoadFailure(address, "it is no http or https address")
	}
	if slices.Contains(badPorts, at.DecodedPort()) {
		return fault.LoadFailure(address, "browsers keep off that port")
	}
	return c.policy.Request(address)
}

// badPorts belong to other protocols, so the Fetch standard closes them.
var badPorts = []int{
	1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110, 111, 113, 115, 117,
	119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636,
	989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6697, 10080,
}

func setHeader(request *http.Request, name, value string) {
	if value != "" {
		request.Header.Set(name, value)
	}
}

// cookiesFor writes the header itself, since net/http drops from a value what browsers send as it is.
func cookiesFor(address string, saved []storage.Cookie, fresh []*http.Cookie) string {
	var pairs []string
	for _, cookie := range saved {
		replaced := slices.ContainsFunc(fresh, func(newer *http.Cookie) bool { return newer.Name == cookie.Name })
		if !replaced && cookie.SentTo(address) && !cookie.Expired(time.Now()) {
			pairs = append(pairs, strings.TrimPrefix(cookie.Name+"="+cookie.Value, "="))
		}
	}
	for _, cookie := range fresh {
		pairs = append(pairs, cookie.String())
	}
	return strings.Join(pairs, "; ")
}

func readBody(answer *http.Response, limit int) (body []byte, truncated bool, err error) {
	var buffer bytes.Buffer
	buffer.Grow(int(min(answer.ContentLength, mostReserved)) + bytes.MinRead + 1)
	_, err = buffer.ReadFrom(io.LimitReader(answer.Body, int64(limit)+1))
	return buffer.Bytes()[:min(buffer.Len(), limit)], buffer.Len() > limit, err
}

// failed explains a request that got no answer.
func failed(ctx context.Context, address string, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if reason := trust.Refusal(err); reason != "" {
		return fault.From(fault.LoadFailure(address, reason)).Because(errors.Join(ErrNotSpoken, fault.NetError(reason), err))
	}
	failure := fault.New(fault.Navigation, "%s could not be loaded: %v", address, err).Then("Check the address, and that the site is up.")
	if operation, ok := errors.AsType[*net.OpError](err); ok && operation.Op == "dial" {
		return failure.Because(err)
	}
	return failure.Because(errors.Join(ErrNotSpoken, err))
}
