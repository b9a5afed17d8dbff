// Package demo shows skiff at work. It starts a sample shop on loopback, and
// places an order there through a real skiff server, as an agent would.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
)

const email = "robin@example.org"

// A step is one call. Its uid, if it needs one, is read from the replies so far.
type step struct {
	tool       string
	role, name string
	args       arguments
}

type arguments struct {
	URL    string   `json:"url,omitempty"`
	UID    string   `json:"uid,omitempty"`
	Text   string   `json:"text,omitempty"`
	Values []string `json:"values,omitempty"`
	Submit bool     `json:"submit,omitempty"`
}

// script needs no snapshot: each reply holds what the next call aims at.
func script(shopURL string) []step {
	return []step{
		{"browser_goto", "", "", arguments{URL: shopURL}},
		{"browser_fill", "searchbox", "Search", arguments{Text: "kettle", Submit: true}},
		{"browser_click", "link", "Copper kettle", arguments{}},
		{"browser_select_option", "combobox", "Size", arguments{Values: []string{"Large"}}},
		{"browser_click", "button", "Add to cart", arguments{}},
		{"browser_click", "link", "Check out", arguments{}},
		{"browser_fill", "textbox", "Email", arguments{Text: email}},
		{"browser_click", "checkbox", "I accept the terms", arguments{}},
		{"browser_click", "button", "Sign up and order", arguments{}},
	}
}

// Run plays the demo and prints each call and reply to out. The server is this
// same program, started with flags. Run fails unless the shop got the order.
func Run(ctx context.Context, flags []string, out, stderr io.Writer) (err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("start the sample shop: %w", err)
	}
	shop := newShop()
	site := &http.Server{Handler: shop.handler(), ReadHeaderTimeout: time.Minute}
	go func() { _ = site.Serve(listener) }() // it ends only when closed
	defer site.Close()

	began := time.Now()
	agent, err := connect(ctx, flags, out, stderr)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, agent.close()) }()

	steps := script("http://" + listener.Addr().String())
	for _, step := range steps {
		if err := agent.take(step); err != nil {
			return err
		}
	}

	want := order{Item: "Copper kettle (Large)", Email: email}
	if got := shop.received(); !slices.Equal(got, []order{want}) {
		return fault.New(fault.Internal, "every call succeeded, but the shop's orders are %+v instead of %+v", got, want).
			Then("This is a bug in skiff. Report it with the output above.")
	}
	_, err = fmt.Fprintf(out, "The shop got the order: %s for %s.\n%d calls, %d bytes of replies, %s with the browser's start.\n",
		want.Item, want.Email, len(steps), len(agent.read), time.Since(began).Round(10*time.Millisecond))
	return err
}
