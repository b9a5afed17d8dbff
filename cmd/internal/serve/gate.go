package serve

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// checkHost refuses names that the owner did not give, which is how a page would come by DNS rebinding.
func (h *httpServer) checkHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := hostname(r.Host)
		_, err := netip.ParseAddr(name)
		if err != nil && name != "localhost" && !slices.ContainsFunc(h.Hosts, func(host string) bool { return hostname(host) == name }) {
			refuse(w, http.StatusForbidden, "skiff does not answer to the name %.100q. Its owner can add that to --http-allow-hosts.", name)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func hostname(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

// checkOrigin refuses pages of other origins, and gives the allowed ones their CORS headers.
func (h *httpServer) checkOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, header := r.Header.Get("Origin"), w.Header()
		isOrigin := func(allowed string) bool { return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin) }
		header.Add("Vary", "Origin")
		switch {
		case origin == "", isOrigin("http://" + r.Host), isOrigin("https://" + r.Host):
		case !slices.ContainsFunc(h.Origins, isOrigin):
			refuse(w, http.StatusForbidden, "Pages of %.100q may not call skiff. Its owner can add that to --http-allow-origins.", origin)
			return
		default:
			header.Set("Access-Control-Allow-Origin", origin)
			header.Set("Access-Control-Expose-Headers", sessionHeader+", WWW-Authenticate, Retry-After")
			if r.Method == http.MethodOptions {
				header.Set("Access-Control-Allow-Methods", "POST, DELETE")
				header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}

// signIn returns the caller's identity, or answers the request and reports false.
func (h *httpServer) signIn(w http.ResponseWriter, r *http.Request) (string, bool) {
	// A session's id proves an earlier sign-in, so a guesser at the same address does not end its work.
	if wait := h.lockout.wait(r.RemoteAddr, time.Now()); wait > 0 && !h.states.issued(r.Header.Get(sessionHeader)) {
		seconds := int(wait/time.Second) + 1
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		refuse(w, http.StatusTooManyRequests, "Too many sign-ins from this address have failed. Check the token, and try again in %d s.", seconds)
		return "", false
	}
	identity, refusal := h.Auth.Authenticate(r)
	if refusal == nil {
		return identity, true
	}
	if refusal.Guess {
		h.lockout.fail(r.RemoteAddr, time.Now())
		h.Log.Warn("a sign-in failed", "from", r.RemoteAddr)
	}
	w.Header().Set("WWW-Authenticate", refusal.Challenge)
	refuse(w, http.StatusUnauthorized, "%s", refusal.Message)
	return "", false
}

// impatientWriter gives up on a caller that has stopped reading. One deadline for the whole response would cut a long call short.
type impatientWriter struct{ http.ResponseWriter }

func (w impatientWriter) Write(data []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(transferLimit)) // if it is closed, Write says so
	return w.ResponseWriter.Write(data)
}

func (w impatientWriter) Flush() { _ = http.NewResponseController(w.ResponseWriter).Flush() }
