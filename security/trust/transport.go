package trust

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net/http"
	"strings"
)

// Transport returns base with trust in the roots, beside the system's.
func (r *Roots) Transport(base *http.Transport) http.RoundTripper {
	if r == nil {
		return base
	}
	base.TLSClientConfig = r.withSystem()
	t := transport{usual: base, byHost: map[string]*http.Transport{}}
	for _, certificate := range r.certificates {
		if host := strings.ToLower(certificate.Subject.CommonName); namesOnlyAsSubject(certificate, host) {
			t.byHost[host] = base.Clone()
			t.byHost[host].TLSClientConfig = r.only(host)
		}
	}
	return t
}

// A transport treats apart each host that a certificate names only as its subject, which net/http would refuse.
type transport struct {
	usual  *http.Transport
	byHost map[string]*http.Transport
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if own := t.byHost[request.URL.Hostname()]; own != nil {
		return own.RoundTrip(request)
	}
	return t.usual.RoundTrip(request)
}

// withSystem returns the configuration of a client that trusts the system's roots and these.
func (r *Roots) withSystem() *tls.Config {
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	return &tls.Config{RootCAs: r.addTo(pool)}
}

// only returns the configuration of a client of one host that trusts these roots alone.
func (r *Roots) only(host string) *tls.Config {
	return &tls.Config{
		ServerName:         host,
		InsecureSkipVerify: true, // VerifyConnection does it
		VerifyConnection:   func(state tls.ConnectionState) error { return r.verify(state.PeerCertificates, host) },
	}
}

// Refusal returns Chrome's name for the fault of a server's certificate that caused err, or "" if none did.
func Refusal(err error) string {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "net::ERR_CERT_DATE_INVALID"
	}
	if misnamed, ok := errors.AsType[x509.HostnameError](err); ok && !namesOnlyAsSubject(misnamed.Certificate, misnamed.Host) {
		return "net::ERR_CERT_COMMON_NAME_INVALID"
	}
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unverified || unknown {
		return "net::ERR_CERT_AUTHORITY_INVALID"
	}
	return ""
}
