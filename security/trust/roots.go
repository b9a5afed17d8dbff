// Package trust holds the certificates that the owner vouches for, and has a browser accept the sites that they cover.
package trust

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/plaintext"
)

// maxFileBytes is several times a system's whole bundle.
const maxFileBytes = 2 << 20

// Roots are servers' own certificates, and authorities. A nil Roots adds no trust.
type Roots struct{ certificates []*x509.Certificate }

// Load reads the certificates of some files. It returns nil for no file.
func Load(paths []string) (*Roots, error) {
	var roots *Roots
	for _, path := range paths {
		certificates, err := readFile(path)
		if err != nil {
			return nil, fault.New(fault.InvalidArgument, "--trust-cert %s cannot be used: %v", path, err).
				Then("Name the server's certificate or its authority's, in a file that has a line -----BEGIN CERTIFICATE-----.").Because(err)
		}
		if roots == nil {
			roots = new(Roots)
		}
		roots.certificates = append(roots.certificates, certificates...)
	}
	return roots, nil
}

func readFile(path string) ([]*x509.Certificate, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the path
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileBytes>>20)
	}
	return parse(data)
}

// parse reads PEM, where it passes over keys and comments, or one certificate in DER, as Windows exports it.
func parse(data []byte) (certificates []*x509.Certificate, err error) {
	if one, err := x509.ParseCertificate(data); err == nil {
		return []*x509.Certificate{one}, nil
	}
	const opening = "-----BEGIN CERTIFICATE-----"
	// Each is decoded alone, since pem.Decode would pass over a damaged one in silence.
	for i, text := range strings.Split(plaintext.Decode(data), opening)[1:] {
		lines := strings.FieldsFunc(opening+text, func(r rune) bool { return r == '\n' || r == '\r' })
		for at, line := range lines {
			lines[at] = strings.TrimSpace(line)
		}
		block, _ := pem.Decode([]byte(strings.Join(lines, "\n")))
		if block == nil {
			return nil, fmt.Errorf("certificate %d is damaged or cut short", i+1)
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("certificate %d is damaged: %w", i+1, err)
		}
		certificates = append(certificates, certificate)
	}
	if len(certificates) == 0 {
		return nil, errors.New("it holds no certificate")
	}
	return certificates, nil
}

func (r *Roots) addTo(pool *x509.CertPool) *x509.CertPool {
	for _, certificate := range r.certificates {
		pool.AddCert(certificate)
	}
	return pool
}

// verify checks that a server's chain is in date, is for host, and leads to one of the roots.
func (r *Roots) verify(chain []*x509.Certificate, host string) error {
	leaf := chain[0]
	options := x509.VerifyOptions{DNSName: host, Roots: r.addTo(x509.NewCertPool()), Intermediates: x509.NewCertPool()}
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if slices.ContainsFunc(r.certificates, leaf.Equal) && namesOnlyAsSubject(leaf, host) {
		options.DNSName = ""
	}
	_, err := leaf.Verify(options)
	return err
}

// namesOnlyAsSubject reports whether a certificate is as `openssl req -subj /CN=host` makes it, with no list of names.
func namesOnlyAsSubject(leaf *x509.Certificate, host string) bool {
	return len(leaf.DNSNames)+len(leaf.IPAddresses) == 0 && strings.EqualFold(leaf.Subject.CommonName, host)
}
