package secrets

import (
	"slices"

	"github.com/skiff/skiff/cdpx/fault"
)

// Lend returns a secret that the owner gave for one run, from source, bound to the origin of address.
func Lend(key, value, source, address string) (Secret, error) {
	if !maskable(value) {
		return Secret{}, fault.New(fault.InvalidArgument, "%s cannot be masked", source).
			Then("Give it a value of from %d characters to %d KiB.", shortestValue, maxValueBytes>>10)
	}
	bindings := Bindings{}
	err := bindings.Bind(key, []string{address}, AsText)
	return Secret{Key: key, Source: source, value: value, origins: bindings[key].Origins}, err
}

// lent returns the secret lent under key, and masks it from now on. It has the use of the key's binding, if there is one.
func (v *Vault) lent(key string, use Use) (Secret, bool) {
	at := slices.IndexFunc(v.files.Lent, func(s Secret) bool { return s.Key == key })
	if at < 0 {
		return Secret{}, false
	}
	secret := v.files.Lent[at]
	secret.Use = use.of(secret.value)
	v.mu.Lock()
	defer v.mu.Unlock()
	v.mask = v.mask.withSecret(key, secret.value, secret.Use)
	return secret, true
}
