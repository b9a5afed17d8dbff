package storage

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"strings"
)

// MaxPasskeys bounds those of a file, each of which is copied into every tab.
const MaxPasskeys = 100

// Passkey is a WebAuthn credential. One without a UserHandle works only where the site names its ID.
type Passkey struct {
	ID         Bytes  `json:"id"`
	Site       string `json:"rpId"`
	UserHandle Bytes  `json:"userHandle"`
	PrivateKey Bytes  `json:"privateKey"` // PKCS #8
	PublicKey  Bytes  `json:"publicKey"`  // only Playwright reads it
	SignCount  uint32 `json:"signCount"`
}

// Bytes are written in base64 for URLs, as WebAuthn writes them.
type Bytes []byte

func (b Bytes) String() string { return base64.RawURLEncoding.EncodeToString(b) }

// MarshalText implements encoding.TextMarshaler.
func (b Bytes) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Bytes) UnmarshalText(text []byte) (err error) {
	if *b, err = base64.RawURLEncoding.DecodeString(strings.TrimRight(string(text), "=")); err != nil {
		return errors.New("one of its credentials has a member that is not in base64url")
	}
	return nil
}

// Normalize checks the passkey, and derives its public key.
func (p *Passkey) Normalize() (err error) {
	const longestUserHandle = 64
	if len(p.ID) == 0 || p.Site == "" || len(p.UserHandle) > longestUserHandle {
		return errors.New("needs an id, an rpId and a userHandle of at most 64 bytes")
	}
	key, _ := x509.ParsePKCS8PrivateKey(p.PrivateKey)
	signer, ok := key.(crypto.Signer)
	if !ok {
		return errors.New("has a privateKey that is not in PKCS #8")
	}
	p.PublicKey, err = x509.MarshalPKIXPublicKey(signer.Public())
	return err
}

// Serves reports whether a page on host may use the passkey.
func (p *Passkey) Serves(host string) bool { return strings.HasSuffix("."+host, "."+p.Site) }

// Replaces reports whether p is a later state of old, or a new passkey of the same site and user.
func (p *Passkey) Replaces(old Passkey) bool {
	sameUser := old.Site == p.Site && len(old.UserHandle) > 0 && bytes.Equal(old.UserHandle, p.UserHandle)
	return sameUser || bytes.Equal(old.ID, p.ID)
}
