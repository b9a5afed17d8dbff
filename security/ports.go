package security

import (
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skiff/skiff/cdpx/fault"
)

// reservedPorts are those of skiff's own servers and of browsers' debuggers.
type reservedPorts struct {
	mu    sync.Mutex
	ports map[string]bool
}

// ReservePort keeps pages from a port for as long as skiff runs. A server of
// skiff's own calls it before it serves; running browsers follow at once.
func (p *Policy) ReservePort(port int) { p.reserve(strconv.Itoa(port)) }

// ReserveEndpoint is ReservePort for a browser's debugging address. One that does not parse names no port.
func (p *Policy) ReserveEndpoint(address string) {
	if endpoint, err := ParseEndpoint(address); err == nil {
		if o, ok := destination(endpoint.String()); ok && (!isWebPort(o.Port) || isLocal(o.Host)) {
			p.reserve(o.Port)
		}
	}
}

func (p *Policy) reserve(port string) {
	p.reserved.mu.Lock()
	known := p.reserved.ports[port]
	p.reserved.ports[port] = true
	p.reserved.mu.Unlock()
	if !known {
		p.Announce()
	}
}

func (r *reservedPorts) list() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(maps.Keys(r.ports))
}

// check closes a reserved port on every host, since any name can be made to
// resolve to this machine. That would close the web for 80 and 443, so those
// go by spelling.
func (r *reservedPorts) check(o Origin) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ports[o.Port] && (!isWebPort(o.Port) || isLocal(o.Host)) {
		return fault.New(fault.Permission, "port %s belongs to skiff or to a browser's debugger, so pages may not reach it", o.Port).
			Then("Use another address. No setting allows this one.")
	}
	return nil
}

func isWebPort(port string) bool { return port == "80" || port == "443" }

// isLocal reports whether a browser would take a canonical host for this machine.
func isLocal(host string) bool {
	address, err := netip.ParseAddr(host)
	return IsLoopback(host) || err == nil && address.IsUnspecified() || strings.HasSuffix(host, ".localhost")
}
