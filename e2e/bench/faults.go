package main

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skiff/skiff/e2e/inspect/shop"
)

// A search is the calls with which a model that knows a fault's symptom would look for its cause. seen is the page's outline.
type search func(s *session, seen string)

// A plantedFault counts as found once a reply names its place in the source or, for one in a style sheet, its rule's selector.
type plantedFault struct {
	name, selector  string
	skiff, devtools search
}

func once(tool string, args arguments) search {
	return func(s *session, _ string) { s.call(tool, args) }
}

func onButton(tool, name string) search {
	return func(s *session, seen string) { s.call(tool, arguments{"pageId": 1, "uid": s.refOf(seen, name)}) }
}

// loggedError opens the entry of Chrome DevTools MCP's console that holds text, which gives its stack.
func loggedError(text string) search {
	return func(s *session, _ string) {
		listing := s.call("list_console_messages", arguments{"pageId": 1, "types": []string{"error"}})
		id, _ := strconv.Atoi(regexp.MustCompile(`msgid=(\d+) [^\n]*` + text + `|$`).FindStringSubmatch(listing)[1]) // without one, the call fails
		s.call("get_console_message", arguments{"pageId": 1, "msgid": id})
	}
}

// script is for a question that Chrome DevTools MCP has no tool for.
func script(function string) search {
	return once("evaluate_script", arguments{"pageId": 1, "function": function})
}

func plantedFaults() []plantedFault {
	return []plantedFault{
		{"logged error", "", once("browser_list_console_messages", arguments{"level": "error"}), loggedError("No stock")},
		{"failed request", "", once("browser_list_network_requests", arguments{"status": "failed"}), loggedError("404")},
		{"thrown error", "", onButton("browser_click", "Add up"), func(s *session, seen string) {
			onButton("click", "Add up")(s, seen)
			loggedError("amount")(s, seen)
		}},
		{"wrong handler", "", onButton("browser_inspect", "One more"),
			script(`() => String(Object.entries(more).find(([key]) => key.startsWith('__reactProps'))[1].onClick)`)},
		{"beaten rule", "#offers .price", once("browser_inspect", arguments{"selector": ".price", "properties": []string{"color"}}),
			func(s *session, seen string) {
				uid := regexp.MustCompile(`uid=(\S+) heading "0 crowns|$`).FindStringSubmatch(seen)[1]
				s.call("get_css_styles", arguments{"pageId": 1, "uid": uid})
			}},
		{"covered button", "toasts", onButton("browser_inspect", "Pay"),
			script(`() => { const {x, y} = pay.getBoundingClientRect(); return document.elementFromPoint(x + 5, y + 5).outerHTML }`)},
		{"wide table", "sowing", once("browser_inspect", arguments{"selector": "body"}),
			script(`() => [...document.querySelectorAll('*')].find((el) => el.getBoundingClientRect().right > innerWidth).cloneNode().outerHTML`)},
	}
}

// diagnose has skiff and Chrome DevTools MCP look for each fault of the shop, and prints what that took.
func diagnose(ctx context.Context, w, transcript io.Writer, servers []server, scratch string) error {
	app, err := shop.Build("e2e/inspect/shop")
	if err != nil {
		return err
	}
	site := httptest.NewServer(app)
	defer site.Close()
	cells := map[string][]string{}
	for _, server := range servers {
		if server.name == "skiff" {
			server.command = append(slices.Clone(server.command), "--tools", "default,inspect")
		} else if server.name != "devtools" {
			continue
		}
		if err := searchAll(ctx, server, site.URL, scratch, func(fault plantedFault, s *session) {
			cells[fault.name] = append(cells[fault.name], fault.outcome(s))
			fmt.Fprintf(transcript, "\n== %s: %s\n%s\n", server.name, fault.name, strings.Join(s.replies, "\n"))
		}); err != nil {
			return err
		}
	}
	fmt.Fprint(w, "| Fault | skiff: calls | Tokens | Found | devtools: calls | Tokens | Found |\n|---|--:|--:|---|--:|--:|---|\n")
	for _, fault := range plantedFaults() {
		fmt.Fprintf(w, "| %s | %s |\n", fault.name, strings.Join(cells[fault.name], " | "))
	}
	return nil
}

func searchAll(ctx context.Context, server server, site, scratch string, done func(plantedFault, *session)) error {
	s, err := start(ctx, server, scratch)
	if err != nil {
		return err
	}
	defer s.stop()
	for seen := s.open(s, site); s.err == nil && !strings.Contains(seen, "Nothing in stock"); {
		seen = s.outline(s)
	}
	seen := s.outline(s)
	for _, fault := range plantedFaults() {
		s.asked, s.replies = nil, nil
		if server.name == "skiff" {
			fault.skiff(s, seen)
		} else {
			fault.devtools(s, seen)
		}
		done(fault, s)
	}
	return s.err
}

// outcome returns the cells for the calls, the tokens of their arguments and replies, and what those lead to.
func (f plantedFault) outcome(s *session) string {
	all := strings.Join(s.replies, "\n")
	tokens, _ := tokenizer.Count(strings.Join(s.asked, "\n") + all) // any text can be counted
	file, line, _ := strings.Cut(strings.TrimPrefix(shop.Planted(f.name), "src/"), ":")
	found := "no line"
	switch {
	case regexp.MustCompile(regexp.QuoteMeta(file) + `(:|","line":)` + line + `\b`).MatchString(all):
		found = "source line"
	case f.selector != "" && regexp.MustCompile(regexp.QuoteMeta(f.selector)+` .*\{`).MatchString(all):
		found = "rule"
	case f.selector != "" && strings.Contains(all, f.selector):
		found = "element"
	}
	return fmt.Sprintf("%d | %d | %s", len(s.replies), tokens, found)
}
