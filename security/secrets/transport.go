package secrets

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// mostAttempts bounds one request to a site that names a new realm each time.
const mostAttempts = 3

// Transport returns base with the keyring's headers, and its logins for Basic authentication.
// It must see each hop of a redirect, and leaves the caller's request without them.
func (k *Keyring) Transport(base http.RoundTripper) http.RoundTripper {
	return &transport{keyring: k, base: base}
}

type transport struct {
	keyring *Keyring
	base    http.RoundTripper
	realms  sync.Map // the last that each origin named, so that a crawl need not ask for each page twice
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	t.keyring.Refresh()
	ctx, origin := request.Context(), originOf(request.URL.String())
	if !t.keyring.HasLogin(origin) || request.Body != nil && request.Body != http.NoBody {
		return t.send(request, nil)
	}
	var attempt *Attempt
	last, known := t.realms.Load(origin)
	realm, _ := last.(string)
	if known {
		attempt = t.keyring.Attempt(ctx, origin, realm, nil)
	}
	for attempts := 1; ; attempts++ {
		response, err := t.send(request, attempt)
		if err != nil {
			attempt.Abandon()
			return nil, err
		}
		if response.StatusCode != http.StatusUnauthorized {
			attempt.Accepted()
			return response, nil
		}
		asked, isBasic := basicRealm(response.Header)
		if isBasic && asked == realm {
			attempt.Refused()
		} else {
			attempt.Abandon()
		}
		if !isBasic || attempts > mostAttempts {
			return response, nil
		}
		realm = asked
		t.realms.Store(origin, realm)
		if attempt = t.keyring.Attempt(ctx, origin, realm, attempt); attempt == nil {
			return response, nil
		}
		_ = response.Body.Close()
	}
}

func (t *transport) send(request *http.Request, attempt *Attempt) (*http.Response, error) {
	sent := request.Clone(request.Context())
	for name, value := range t.keyring.Headers(request.URL.String()) {
		sent.Header.Set(name, value)
	}
	if attempt != nil {
		sent.SetBasicAuth(attempt.User, attempt.Password)
	}
	response, err := t.base.RoundTrip(sent)
	if err == nil {
		response.Request = request
	}
	return response, err
}

var basicChallenge = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:^|,)\s*basic\b(?:.*?\brealm\s*=\s*(?:"([^"]*)"|([^,\s]*)))?`)
})

// basicRealm returns the realm of a response's Basic challenge, if it has one.
func basicRealm(header http.Header) (realm string, found bool) {
	match := basicChallenge().FindStringSubmatch(strings.Join(header.Values("WWW-Authenticate"), ","))
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}
