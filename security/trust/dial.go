package trust

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/proxy"
)

// dial connects to a host and port as the browser would have. The connection ends with ctx.
func (p *Proxy) dial(ctx context.Context, address string) (conn net.Conn, err error) {
	through, err := p.upstream(&url.URL{Scheme: "https", Host: address})
	if err != nil {
		return nil, err
	}
	direct := &net.Dialer{Timeout: connectLimit}
	switch host, port, _ := net.SplitHostPort(address); {
	case strings.HasSuffix(host, ".localhost"): // a browser resolves these itself
		conn, err = direct.DialContext(ctx, "tcp", net.JoinHostPort("localhost", port))
	case through == nil:
		conn, err = direct.DialContext(ctx, "tcp", address)
	case through.Scheme == "http", through.Scheme == "https":
		return p.tunnel(ctx, direct, through, address)
	default:
		var socks proxy.Dialer
		if socks, err = proxy.FromURL(through, direct); err == nil {
			conn, err = socks.Dial("tcp", address)
		}
	}
	if err == nil {
		closeWith(ctx, conn)
	}
	return conn, err
}

// tunnel asks an HTTP proxy for a connection to address.
func (p *Proxy) tunnel(ctx context.Context, direct *net.Dialer, through *url.URL, address string) (net.Conn, error) {
	conn, err := direct.DialContext(ctx, "tcp", net.JoinHostPort(through.Hostname(), cmp.Or(through.Port(), through.Scheme)))
	if err != nil {
		return nil, err
	}
	closeWith(ctx, conn)
	if through.Scheme == "https" {
		config := p.roots.withSystem()
		config.ServerName = through.Hostname()
		conn = tls.Client(conn, config)
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if through.User != nil {
		password, _ := through.User.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(through.User.Username()+":"+password)))
	}
	_ = conn.SetDeadline(time.Now().Add(connectLimit))
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	// A site says nothing until it is spoken to, so the reader holds no more than the response.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the proxy answered %s", response.Status)
	}
	return conn, conn.SetDeadline(time.Time{})
}
