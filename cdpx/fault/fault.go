// Package fault is skiff's one error type. It imports nothing from skiff, so
// every layer can build an error where the evidence is.
package fault

import (
	"context"
	"errors"
	"fmt"
)

// Code is the stable part of an error. Callers and tests match on it.
type Code string

// The codes of a failed call.
const (
	Timeout         Code = "TIMEOUT"          // a deadline passed, or the caller cancelled
	Permission      Code = "PERMISSION"       // policy refused
	StaleRef        Code = "STALE_REF"        // a uid or elementId no longer names what it did
	Navigation      Code = "NAVIGATION"       // a page failed to load, or left in mid-call
	NotFound        Code = "NOT_FOUND"        // no such tab, frame, element, file or id
	InvalidArgument Code = "INVALID_ARGUMENT" // the call itself is wrong
	NotActionable   Code = "NOT_ACTIONABLE"   // a person could not use the element either
	Ambiguous       Code = "AMBIGUOUS"        // several elements fit
	DialogOpen      Code = "DIALOG_OPEN"      // a JavaScript dialog blocks the tab
	Paused          Code = "PAUSED"           // the debugger holds the tab
	BrowserLost     Code = "BROWSER_LOST"     // the browser or a renderer is gone or out of reach
	Unsupported     Code = "UNSUPPORTED"      // this browser or connection cannot do it
	Assertion       Code = "ASSERTION"        // the page is not as browser_assert expects
	Internal        Code = "INTERNAL"         // a bug in skiff
)

// Error says what was observed and what the caller can do about it.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Next    string `json:"next"`
	Cause   error  `json:"-"`
}

// New returns an error with a formatted message. Add its next step with Then.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Then sets the next step and returns e.
func (e *Error) Then(format string, args ...any) *Error {
	e.Next = fmt.Sprintf(format, args...)
	return e
}

// Because records the underlying error and returns e.
func (e *Error) Because(cause error) *Error {
	e.Cause = cause
	return e
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// From classifies err by its type, never by its words.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "the browser did not answer in time").
			Then("Repeat the call with a larger timeoutMs. If the page is stuck, browser_goto replaces it.").Because(err)
	case errors.Is(err, context.Canceled):
		return New(Timeout, "the call was cancelled").
			Then("Take a snapshot to see how far it got.").Because(err)
	}
	return New(Internal, "%v", err).Then("This is a bug in skiff. Repeat the call once, then report it.").Because(err)
}

// Is reports whether err is, or wraps, an Error with the given code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

// Interrupted reports whether err means only that the page stands still until a dialog is answered or the debugger resumes it.
func Interrupted(err error) bool { return Is(err, DialogOpen) || Is(err, Paused) }

// Prefixed returns err with its code and next step, and a message that starts with prefix.
func Prefixed(prefix string, err error) *Error {
	failure := From(err)
	return &Error{Code: failure.Code, Message: prefix + failure.Message, Next: failure.Next, Cause: err}
}

// Unless returns err, or nil if it is expected.
func Unless(expected bool, err error) error {
	if expected {
		return nil
	}
	return err
}
