// Package trusttest makes certificates, and servers that show them, for tests.
package trusttest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Certificate is one with its key.
type Certificate struct{ tls.Certificate }

// Authority describes an authority's certificate.
func Authority() x509.Certificate {
	return x509.Certificate{IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
}

// Server describes the certificate of a server on 127.0.0.1.
func Server() x509.Certificate {
	return x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, BasicConstraintsValid: true}
}

// New returns a certificate that issuer signs, or for nil one that signs itself. Unless the template says otherwise, it is in date.
func New(tb testing.TB, name string, template x509.Certificate, issuer *Certificate) *Certificate {
	tb.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(tb, err)
	template.Subject.CommonName, template.NotBefore = name, time.Now().AddDate(0, 0, -2)
	if template.NotAfter.IsZero() {
		template.NotAfter = time.Now().AddDate(0, 0, 2)
	}
	signer := tls.Certificate{Leaf: &template, PrivateKey: key}
	if issuer != nil {
		signer = issuer.Certificate
	}
	der, err := x509.CreateCertificate(rand.Reader, &template, signer.Leaf, key.Public(), signer.PrivateKey)
	check(tb, err)
	leaf, err := x509.ParseCertificate(der)
	check(tb, err)
	return &Certificate{tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}}
}

// PEM returns the certificate as a file holds it.
func (c *Certificate) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Leaf.Raw})
}

// File returns the path of a new file with the certificate.
func (c *Certificate) File(tb testing.TB) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "site.pem")
	check(tb, os.WriteFile(path, c.PEM(), 0o600))
	return path
}

// Serve starts a server that shows the certificate with others behind it, and returns its origin.
func (c *Certificate) Serve(tb testing.TB, handler http.Handler, others ...*Certificate) string {
	shown := c.Certificate
	for _, other := range others {
		shown.Certificate = append(shown.Certificate, other.Leaf.Raw)
	}
	server := httptest.NewUnstartedServer(handler)
	server.TLS, server.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{shown}}, true
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // refused handshakes are expected
	server.StartTLS()
	tb.Cleanup(server.Close)
	return server.URL
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
