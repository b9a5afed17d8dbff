package trust

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"
)

// connectLimit stays under the 30 s that Chrome gives a tunnel.
const connectLimit = 25 * time.Second

// Proxy has a browser accept the sites that some roots cover, and no other.
//
// Chrome takes no root from its command line. Its list of keys accepts any chain that merely contains one, and over CDP a
// certificate error comes without the certificate. So the browser's HTTPS goes through this proxy, which verifies the very
// connection that carries it, and shows the browser a key of its own for that. Any other site is passed through untouched.
type Proxy struct {
	roots    *Roots
	upstream func(*url.URL) (*url.URL, error)
	own      tls.Certificate
	address  string
	stop     context.CancelFunc
}

// StartProxy returns a proxy on a loopback port. upstream names the proxy, if any, through which it reaches an address.
func (r *Roots) StartProxy(upstream func(*url.URL) (*url.URL, error)) (*Proxy, error) {
	own, err := newCertificate()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	p := &Proxy{roots: r, upstream: upstream, own: own, address: listener.Addr().String(), stop: stop}
	server := &http.Server{Handler: p, ReadHeaderTimeout: connectLimit, BaseContext: func(net.Listener) context.Context { return ctx }}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }() // it ends with Close
	return p, nil
}

// newCertificate makes one whose key no other machine ever sees, and so none can put in its own chain.
func newCertificate() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{DNSNames: []string{"skiff.invalid"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(1, 0, 0)}
	template.Subject.CommonName = "skiff --trust-cert"
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

// Address returns the proxy's host and port.
func (p *Proxy) Address() string { return p.address }

// KeyDigest returns the proxy's key as --ignore-certificate-errors-spki-list takes it.
func (p *Proxy) KeyDigest() string {
	digest := sha256.Sum256(p.own.Leaf.RawSubjectPublicKeyInfo)
	return base64.StdEncoding.EncodeToString(digest[:])
}

// Close ends the proxy and every connection through it.
func (p *Proxy) Close() { p.stop() }

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	ctx, hangUp := context.WithCancel(r.Context())
	defer hangUp()
	site, err := p.dial(ctx, r.URL.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	browser, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	closeWith(ctx, browser)
	if _, err := io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	browser, protocols, isTLS := peekHello(ctx, browser)
	if isTLS {
		if browser, site, err = p.secure(ctx, browser, site, r.URL, protocols); err != nil {
			return
		}
	}
	// A browser never half-closes, so the end of either direction ends both.
	go func() {
		_, _ = io.Copy(site, browser)
		hangUp()
	}()
	_, _ = io.Copy(browser, site)
	_ = browser.Close()
}

// secure returns the two ends to join: both decrypted if the roots cover the site, and else both as they come.
func (p *Proxy) secure(ctx context.Context, browser, site net.Conn, to *url.URL, protocols []string) (_, _ net.Conn, err error) {
	strict := p.roots.only(to.Hostname())
	strict.NextProtos = protocols
	verified := tls.Client(site, strict)
	limited, cancel := context.WithTimeout(ctx, connectLimit)
	defer cancel()
	if verified.HandshakeContext(limited) != nil {
		_ = site.Close()
		site, err = p.dial(ctx, to.Host) // for the browser to judge
		return browser, site, err
	}
	config := &tls.Config{Certificates: []tls.Certificate{p.own}, SessionTicketsDisabled: true}
	if protocol := verified.ConnectionState().NegotiatedProtocol; protocol != "" {
		config.NextProtos = []string{protocol}
	}
	return tls.Server(browser, config), verified, nil
}

// peekHello reads which protocols a client offers over TLS, and returns a connection that still has all to be read.
func peekHello(ctx context.Context, client net.Conn) (_ net.Conn, protocols []string, isTLS bool) {
	var read bytes.Buffer
	config := &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		protocols, isTLS = hello.SupportedProtos, true
		return nil, errors.ErrUnsupported
	}}
	_ = tls.Server(divertedConn{client, io.TeeReader(client, &read), io.Discard}, config).HandshakeContext(ctx) // it is meant to fail
	return divertedConn{client, io.MultiReader(&read, client), client}, protocols, isTLS
}

// A divertedConn reads and writes elsewhere than its connection does.
type divertedConn struct {
	net.Conn
	in  io.Reader
	out io.Writer
}

func (c divertedConn) Read(b []byte) (int, error)  { return c.in.Read(b) }
func (c divertedConn) Write(b []byte) (int, error) { return c.out.Write(b) }

func closeWith(ctx context.Context, conn net.Conn) {
	context.AfterFunc(ctx, func() { _ = conn.Close() })
}
