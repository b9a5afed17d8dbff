package plain

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/skiff/skiff/security"
)

const (
	idlePerHost = 64
	idleLimit   = 30 * time.Second
)

// newTransport returns a transport that goes the browser's way: through the proxy, except to this machine.
func newTransport(config Config) *http.Transport {
	proxy := config.Proxy
	isSOCKS4 := proxy != nil && proxy.Scheme == "socks4"
	return &http.Transport{
		ForceAttemptHTTP2: true, MaxIdleConnsPerHost: idlePerHost, IdleConnTimeout: idleLimit,
		Proxy: func(r *http.Request) (*url.URL, error) {
			switch {
			case isSOCKS4 || isThisMachine(r.URL.Hostname()):
				return nil, nil // no proxy
			case proxy == nil:
				return http.ProxyFromEnvironment(r)
			}
			return proxy, nil
		},
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			host, port, _ := net.SplitHostPort(address) // the transport has joined them
			switch {
			case strings.HasSuffix(host, ".localhost"): // which a browser asks no resolver about
				address = net.JoinHostPort("localhost", port)
			case isSOCKS4 && !isThisMachine(host):
				return dialSOCKS4(ctx, proxy, address)
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	}
}

func isThisMachine(host string) bool {
	return security.IsLoopback(host) || strings.HasSuffix(host, ".localhost")
}

// dialSOCKS4 speaks the one kind of proxy that Chrome knows and net/http does not.
func dialSOCKS4(ctx context.Context, proxy *url.URL, address string) (net.Conn, error) {
	const version, connect, granted = 4, 1, 90
	target, err := net.ResolveTCPAddr("tcp4", address) // the protocol carries no names
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), "1080")))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	request := binary.BigEndian.AppendUint16([]byte{version, connect}, target.AddrPort().Port())
	request = append(request, target.IP.To4()...)
	var reply [8]byte
	if _, err = conn.Write(append(request, 0)); err == nil { // 0 ends an empty user name
		_, err = io.ReadFull(conn, reply[:])
	}
	if err == nil && reply[1] != granted {
		err = fmt.Errorf("the proxy refused to connect to %s", address)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
