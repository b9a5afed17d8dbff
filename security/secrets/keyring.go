package secrets

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

// Keyring holds the secrets that go with requests: headers, and logins for HTTP authentication. All of a skiff's
// browsers and transports share one, so a login that any was refused is not tried by the rest. A nil Keyring holds none.
type Keyring struct {
	vault   *Vault
	changed func()
	current atomic.Pointer[credentials]

	mu     sync.Mutex // held until a change has been announced
	stamps stamps
}

// credentials are what the files held at one time.
type credentials struct {
	byOrigin map[string][]credential
	trials   sync.Map // of *trial, by trialKey
}

type credential struct {
	key, value string
	use        Use
	err        error // why it has no value
}

// NewKeyring returns a keyring that is empty until Refresh. That calls changed when it has read the files anew.
func NewKeyring(vault *Vault, changed func()) *Keyring {
	k := &Keyring{vault: vault, changed: changed}
	k.current.Store(new(credentials))
	return k
}

// Refresh takes up any change of the files, after which a refused login is tried again. Without bindings it costs one stat.
func (k *Keyring) Refresh() {
	if k == nil {
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	now := k.vault.stat()
	if now.equal(k.stamps) {
		return
	}
	k.stamps = now
	next := &credentials{byOrigin: map[string][]credential{}}
	bindings, _ := ReadBindings(k.vault.files.Bindings) // binding a key names the fault
	for _, key := range slices.Sorted(maps.Keys(bindings)) {
		binding := bindings[key]
		if !binding.Use.isSent() {
			continue
		}
		secret, err := k.vault.valueOf(key, binding, "")
		for _, origin := range binding.Origins {
			next.byOrigin[origin] = append(next.byOrigin[origin], credential{key, secret.value, binding.Use, err})
		}
	}
	if last := k.current.Swap(next); len(last.byOrigin)+len(next.byOrigin) > 0 {
		k.changed()
	}
}

func (k *Keyring) now() *credentials {
	if k == nil {
		return new(credentials)
	}
	return k.current.Load()
}

// originOf returns the origin of an address as a binding writes it.
func originOf(address string) string {
	origin, _, _ := security.SplitURL(address)
	return origin.String()
}

// Origins returns those that have a header or a login.
func (k *Keyring) Origins() []string { return slices.Sorted(maps.Keys(k.now().byOrigin)) }

// HasLogin reports whether a key is bound as the login of the origin of address.
func (k *Keyring) HasLogin(address string) bool {
	return slices.ContainsFunc(k.now().byOrigin[originOf(address)], func(c credential) bool { return c.use == AsBasic })
}

// Headers returns those that a request for address must carry. A redirect needs to ask again.
func (k *Keyring) Headers(address string) map[string]string {
	headers := map[string]string{}
	for _, c := range k.now().byOrigin[originOf(address)] {
		if name := c.use.Header(); name != "" && c.err == nil {
			headers[name] = c.value
		}
	}
	return headers
}

// Advice returns what the user can do about a response of 401, and "" for any other.
func (k *Keyring) Advice(address string, status int, header http.Header) string {
	if k == nil || status != http.StatusUnauthorized {
		return ""
	}
	origin, challenge := originOf(address), strings.ToLower(strings.Join(header.Values("WWW-Authenticate"), ","))
	if offers(challenge, "basic") || offers(challenge, "digest") || offers(challenge, "ntlm") {
		return k.LoginAdvice(origin)
	}
	for _, c := range k.now().byOrigin[origin] {
		if c.use != AsBasic {
			return c.advice(origin)
		}
	}
	if offers(challenge, "bearer") {
		return origin + " asks for a token. " + fault.BindSecret(origin, "TOKEN", "Bearer ...", "header:Authorization")
	}
	return "If " + origin + " wants a key in a header, and not a sign-in: " + fault.BindSecret(origin, "KEY", "...", "header:NAME")
}

// LoginAdvice is Advice for a site that still asks for a user name and password.
func (k *Keyring) LoginAdvice(address string) string {
	origin := originOf(address)
	for _, c := range k.now().byOrigin[origin] {
		if c.use == AsBasic {
			return c.advice(origin)
		}
	}
	return origin + " needs a login. " + fault.BindLogin(origin)
}

// offers reports whether a list of challenges, in lower case, has one of that scheme.
func offers(challenges, scheme string) bool {
	for part := range strings.FieldsFuncSeq(challenges, func(r rune) bool { return r == ',' || r == '\n' }) {
		if first, _, _ := strings.Cut(strings.TrimSpace(part), " "); first == scheme {
			return true
		}
	}
	return false
}

func (c credential) advice(origin string) string {
	if c.err != nil {
		failure := fault.From(c.err)
		return failure.Message + ", so " + origin + " did not get it. " + failure.Next
	}
	return origin + " did not accept " + c.key + ". Ask the user to correct its value or, if that is right, to run: " +
		"skiff secret bind " + c.key + " " + origin + " --as " + string(c.use)
}
