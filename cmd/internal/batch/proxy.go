package batch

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

	"github.com/skiff/skiff/security"
)

// transportFor returns a transport that goes the browser's way: through proxy, except to this machine.
func transportFor(proxy *url.URL) http.RoundTripper {
	switch {
	case proxy == nil:
		return http.DefaultTransport
	case proxy.Scheme == "socks4":
		return &http.Transport{DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			if host, _, _ := net.SplitHostPort(address); security.IsLoopback(host) {
				return new(net.Dialer).DialContext(ctx, network, address)
			}
			return dialSOCKS4(ctx, proxy, address)
		}, DisableKeepAlives: true}
	}
	return &http.Transport{Proxy: func(r *http.Request) (*url.URL, error) {
		if security.IsLoopback(r.URL.Hostname()) {
			return nil, nil // no proxy
		}
		return proxy, nil
	}, DisableKeepAlives: true}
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
