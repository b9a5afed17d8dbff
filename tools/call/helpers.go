package call

import (
	"path/filepath"
	"time"
)

// Milliseconds converts an argument such as timeoutMs.
func Milliseconds(count int) time.Duration { return time.Duration(count) * time.Millisecond }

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
