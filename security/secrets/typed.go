package secrets

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/skiff/skiff/security"
)

// mostTyped bounds the work of masking. Past it, the oldest value is forgotten.
const mostTyped = 500

// Typed holds the secrets that nobody bound: what was typed into a password, card, code
// or key field, and the passwords of addresses. The zero value is empty, and it is safe for concurrent use.
type Typed struct {
	mask atomic.Pointer[Mask]

	mu       sync.Mutex // of writers
	repeated bool       // the latest value was known already, so it is no draft
}

// Edit is a new value of a secret field.
type Edit struct {
	Kind     string // password, card, code or key
	Value    string
	Replaces string // the value a keystroke before, if that was only a draft of this one
	Public   bool   // the page showed this word before it was typed, as when a password is the account's name
}

// Mask returns what hides the values so far, or nil if nothing was ever typed.
func (t *Typed) Mask() *Mask { return t.mask.Load() }

// Learn masks a field's value from now on.
func (t *Typed) Learn(edit Edit) {
	var learnt []*hidden
	if maskable(edit.Value) {
		h := newHidden("<typed:"+edit.Kind+">", edit.Value)
		h.keyByKey = edit.Replaces != ""
		if edit.Public && h.dataScope == asField { // to mask the word in the page's text would give it away
			h.scope = asField
		}
		learnt = append(learnt, h)
	}
	t.change(edit.Replaces, learnt...)
}

// LearnAddress masks the password of an address from now on, if it has one. Links that inherit
// the name and password lose both, and still work, since the browser remembers them for the site.
func (t *Typed) LearnAddress(address string) {
	userinfo := security.Login(address)
	if plain, err := url.PathUnescape(userinfo); err == nil {
		userinfo = plain
	}
	_, password, _ := strings.Cut(userinfo, ":")
	if password == "" || len(userinfo) > maxValueBytes {
		return
	}
	t.change("", &hidden{value: userinfo + "@", plain: newForm(userinfo+"@", spellings)})
	t.Learn(Edit{Kind: "password", Value: password, Public: true})
}

// change takes out the draft, if there is one, and adds the values that are new.
func (t *Typed) change(draft string, values ...*hidden) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var all []*hidden
	if mask := t.Mask(); mask != nil {
		all = slices.Clone(mask.values)
	}
	// Only the latest can be a draft. An older one was complete, and may be the start of this one.
	if last := len(all) - 1; last >= 0 && all[last].value == draft && !t.repeated {
		all = all[:last]
	}
	for _, h := range values {
		t.repeated = slices.ContainsFunc(all, func(known *hidden) bool { return known.value == h.value })
		if !t.repeated {
			all = append(all, h)
		}
	}
	t.mask.Store(&Mask{values: all[max(0, len(all)-mostTyped):]})
}
