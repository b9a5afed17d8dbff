package call

import (
	"path/filepath"
	"regexp"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

// Milliseconds converts an argument such as timeoutMs.
func Milliseconds(count int) time.Duration { return time.Duration(count) * time.Millisecond }

// longestPattern bounds the work of a search, which grows with the pattern as well as the text.
const longestPattern = 1000

// Regexp compiles an argument. It returns nil for an empty one.
func Regexp(text string) (*regexp.Regexp, error) {
	if text == "" {
		return nil, nil
	}
	if len(text) > longestPattern {
		return nil, fault.New(fault.InvalidArgument, "the pattern is over %d bytes", longestPattern).Then("Use a shorter one.")
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%.200v", err).Then("Write the pattern without lookaround or backreferences.")
	}
	return pattern, nil
}

// OnlyIf returns nil for a field that was not asked for.
func OnlyIf[T any](wanted bool, value T) *T {
	if !wanted {
		return nil
	}
	return &value
}

// NullIfZero is for a field that is null when it has no value.
func NullIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// PathOr returns the path that was given, or else a usual one in the workspace.
func PathOr[P any](env *Env, given *P, usual string, check func(string) (P, error)) (P, error) {
	if given != nil {
		return *given, nil
	}
	return check(filepath.Join(env.Policy.Workspace(), usual))
}
