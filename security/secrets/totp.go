package secrets

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// A totp makes the one-time codes of RFC 6238.
type totp struct {
	seed   string // in base32, as an authenticator app shows it without spaces
	key    []byte
	hash   func() hash.Hash
	digits int
	period int64 // seconds
}

func isOTPAuth(value string) bool { return strings.HasPrefix(strings.ToLower(value), "otpauth:") }

// parseTOTP reads a base32 seed, or the otpauth address of a QR code. Its errors quote nothing.
func parseTOTP(value string) (totp, error) {
	params := url.Values{"secret": {value}}
	if isOTPAuth(value) {
		// The label is left unparsed, since sites put any text there.
		label, query, _ := strings.Cut(value, "?")
		if !strings.HasPrefix(strings.ToLower(label), "otpauth://totp") {
			return totp{}, errors.New("it is not for codes that follow the time, whose address starts otpauth://totp/")
		}
		params, _ = url.ParseQuery(query) // the pairs that matter are checked below
	}
	seed := strings.ToUpper(strings.NewReplacer(" ", "", "-", "", "=", "").Replace(params.Get("secret")))
	key, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(seed)
	if err != nil || len(key) == 0 {
		return totp{}, errors.New("it is neither a base32 seed (letters and the digits 2 to 7) nor an otpauth address with one")
	}
	hashes := map[string]func() hash.Hash{"": sha1.New, "SHA1": sha1.New, "SHA256": sha256.New, "SHA512": sha512.New}
	algorithm := hashes[strings.ToUpper(params.Get("algorithm"))]
	if algorithm == nil {
		return totp{}, errors.New("its algorithm is not SHA1, SHA256 or SHA512")
	}
	digits, err := strconv.Atoi(cmp.Or(params.Get("digits"), "6"))
	if err != nil || digits < 6 || digits > 10 {
		return totp{}, errors.New("its digits are not from 6 to 10")
	}
	period, err := strconv.ParseInt(cmp.Or(params.Get("period"), "30"), 10, 64)
	if err != nil || period < 1 {
		return totp{}, errors.New("its period is not a number of seconds")
	}
	return totp{seed: seed, key: key, hash: algorithm, digits: digits, period: period}, nil
}

func (t totp) code(at time.Time) string {
	mac := hmac.New(t.hash, t.key)
	mac.Write(binary.BigEndian.AppendUint64(nil, uint64(at.Unix()/t.period)))
	sum := mac.Sum(nil)
	offset := sum[len(sum)-1] & 0xf
	number := int64(binary.BigEndian.Uint32(sum[offset:]) & math.MaxInt32)
	return fmt.Sprintf("%0*d", t.digits, number%int64(math.Pow10(t.digits)))
}
