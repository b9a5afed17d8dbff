package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/skiff/skiff/browser/record/rtmp"
	"github.com/skiff/skiff/cdpx/fault"
)

const (
	// longestAddress is several times what any service gives out.
	longestAddress = 1000
	// shortestSecret spares the words of a complaint from being masked for a part such as "1".
	shortestSecret = 4
)

// Stream is a live RTMP destination. All of its address but the server counts as the key.
type Stream struct {
	server  string
	to      rtmp.Destination
	secrets []string // the key and each part of it that a server might repeat, longest first
}

// ParseStream reads rtmp://host/app/key, or the same with rtmps. Its errors never quote the address.
func ParseStream(address string) (Stream, error) {
	refuse := func(problem string) (Stream, error) {
		return Stream{}, fault.New(fault.InvalidArgument, "the stream's address %s", problem).
			Then("Give it as rtmp://HOST/APP/KEY or rtmps://HOST/APP/KEY.")
	}
	address = strings.TrimSpace(address)
	parsed, err := url.Parse(address)
	switch {
	case len(address) > longestAddress:
		return refuse(fmt.Sprintf("is over %d bytes", longestAddress))
	case err != nil, strings.ContainsFunc(address, unicode.IsSpace), strings.ContainsFunc(address, unicode.IsControl):
		return refuse("is not a URL")
	case parsed.Scheme != "rtmp" && parsed.Scheme != "rtmps":
		return refuse("does not begin with rtmp:// or rtmps://")
	case parsed.Hostname() == "":
		return refuse("names no server")
	case strings.Trim(parsed.Path, "/") == "":
		return refuse("has nothing after the server")
	}
	scheme := parsed.Scheme + "://"
	authority, key, _ := strings.Cut(address[len(scheme):], "/")
	user := authority[:max(strings.LastIndex(authority, "@"), 0)]
	to := rtmp.Destination{Server: parsed, Path: key}
	return Stream{server: scheme + parsed.Host, to: to, secrets: withParts(key, user)}, nil
}

// withParts returns the secrets and their parts, as written and decoded, longest first.
func withParts(secrets ...string) []string {
	parts := strings.FieldsFunc(strings.Join(secrets, "/"), func(r rune) bool { return strings.ContainsRune("/?&=:#", r) })
	for _, part := range parts {
		if decoded, err := url.PathUnescape(part); err == nil && decoded != part {
			parts = append(parts, decoded)
		}
	}
	parts = slices.DeleteFunc(append(parts, secrets...), func(part string) bool { return len(part) < shortestSecret })
	slices.SortFunc(parts, func(a, b string) int { return len(b) - len(a) })
	return parts
}

// String returns the server alone, so that no log can show the key.
func (s Stream) String() string { return s.server }

func (s Stream) plan() (plan, error) { //nolint:unparam // as Output has it
	return plan{
		server: s.server,
		inputs: strings.Fields("-f lavfi -i anullsrc=r=44100:cl=stereo"), // services refuse a stream with no sound track
		output: strings.Fields(h264 + " -crf 23 -maxrate 4M -bufsize 8M -c:a aac -b:a 32k -shortest" +
			" -flvflags no_duration_filesize -f flv pipe:1"),
		follow:  s.publish,
		failure: fault.Navigation,
		advice:  "Check the address and the key, and that the server is taking streams.",
		undo:    func() {},
	}, nil
}

func (s Stream) publish(ctx context.Context, flv io.Reader, sent func(bytes int64)) error {
	if err := rtmp.Publish(ctx, s.to, flv, sent); err != nil {
		return errors.New(s.masked(err.Error()))
	}
	return nil
}

// masked takes the key out of what a server said.
func (s Stream) masked(text string) string {
	for _, secret := range s.secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}
