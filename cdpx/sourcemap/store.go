package sourcemap

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/skiff/skiff/cdpx/bounded"
	"github.com/skiff/skiff/cdpx/fault"
)

// MaxBytes is the size of the largest map that is read, and of all that a tab keeps.
const MaxBytes = 64 << 20

// Loader fetches the map at an address, on behalf of a tab.
type Loader func(ctx context.Context, address string) ([]byte, error)

// Link is how a script or a sheet names its map.
type Link struct {
	Owner   string // the address of the script or sheet
	Target  string // as written there; empty if it has no map
	Version string // differs for each text that the owner has had, since a rebuilt map may keep its address
}

// Store holds the maps that a tab has needed. It is safe for concurrent use.
type Store struct {
	load Loader

	mu     sync.Mutex
	parsed []parsed // the oldest first
}

type parsed struct {
	link Link
	*Map
}

// NewStore returns an empty store.
func NewStore(load Loader) *Store { return &Store{load: load} }

// Get returns the map that a link leads to, or nil if it is empty. An error is a sentence for the caller.
func (s *Store) Get(ctx context.Context, link Link) (*Map, error) {
	if link.Target == "" {
		return nil, nil
	}
	if m := s.kept(link); m != nil {
		return m, nil
	}
	m, err := s.read(ctx, link)
	if err != nil {
		reason := err.Error()
		if failure, ok := errors.AsType[*fault.Error](err); ok {
			reason = failure.Message
		}
		return nil, fmt.Errorf("positions in %s are as served, since its source map cannot be used: %s",
			bounded.Text(link.Owner, longestName), bounded.Text(reason, longestName))
	}
	s.keep(link, m)
	return m, nil
}

func (s *Store) kept(link Link) *Map {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.parsed, func(p parsed) bool { return p.link == link }); i >= 0 {
		return s.parsed[i].Map
	}
	return nil
}

func (s *Store) keep(link Link, m *Map) {
	const mostKept = 500
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parsed = append(s.parsed, parsed{link, m})
	total := 0
	for i, p := range slices.Backward(s.parsed) {
		if total += p.size; total > MaxBytes || len(s.parsed)-i > mostKept {
			s.parsed = slices.Delete(s.parsed, 0, i+1)
			return
		}
	}
}

func (s *Store) read(ctx context.Context, link Link) (*Map, error) {
	if inline, ok := strings.CutPrefix(link.Target, "data:"); ok {
		data, err := decodeInline(inline)
		if err != nil {
			return nil, err
		}
		return Parse(link.Owner, data)
	}
	owner, err := url.Parse(link.Owner)
	if err != nil {
		owner = new(url.URL)
	}
	address, err := owner.Parse(link.Target)
	if err != nil {
		return nil, errors.New("its address is not valid")
	}
	data, err := s.load(ctx, address.String())
	if err != nil {
		return nil, err
	}
	return Parse(address.String(), data)
}

// decodeInline reads what follows "data:".
func decodeInline(address string) ([]byte, error) {
	if len(address) > MaxBytes {
		return nil, ErrTooLarge
	}
	kind, content, _ := strings.Cut(address, ",")
	content, err := url.PathUnescape(content)
	data := []byte(content)
	if err == nil && strings.HasSuffix(kind, ";base64") {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(content, "="))
	}
	if err != nil {
		return nil, errMalformed
	}
	return data, nil
}

// ErrTooLarge is the error for a map of more than MaxBytes.
var ErrTooLarge = errors.New("it is larger than 64 MiB")
