// Package urllist reads URLs from a plain list, a spreadsheet's table, JSON or a sitemap.
package urllist

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"strings"
	"unicode"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/plaintext"
)

const (
	// MaxBytes bounds one list, before and after unpacking. A sitemap may have 50 MiB.
	MaxBytes   = 64 << 20
	maxEntries = 1_000_000

	// GiveAList is the next step for a file that is none.
	GiveAList = "Give a sitemap, a CSV or JSON file, or one URL a line."
)

// Entry is a URL, or with Err, the text that stood where one was expected.
type Entry struct {
	URL  string
	Line int // 0 if it came from no file
	Err  error
}

// Policy returns the form of a URL to fetch, or why it may not be.
type Policy func(url string) (string, error)

// List gathers entries in order, each once.
type List struct {
	Policy Policy
	// Download gets the sitemaps that an index names.
	Download func(ctx context.Context, url string) ([]byte, error)
	// Column is the heading of the column of URLs. If empty, it is found.
	Column string

	Entries    []Entry
	Duplicates int

	seen     map[string]bool
	sitemaps map[string]bool
}

// Add adds text as a URL, or as a bad entry if it is none.
func (l *List) Add(text string, line int) {
	text = trim(text)
	if l.seen[text] {
		l.Duplicates++
		return
	}
	url, err := Check(text, l.Policy)
	if err != nil {
		url = text
	}
	l.add(Entry{url, line, err})
}

// Check returns the http or https URL that text stands for, if policy allows it.
func Check(text string, policy Policy) (string, error) {
	if err := plaintext.Check(text); err != nil {
		return "", fault.New(fault.InvalidArgument, "%v", err).Then("Save the list as UTF-8.")
	}
	switch {
	case hasScheme(text) && strings.ContainsFunc(text, unicode.IsSpace):
		return "", fault.New(fault.InvalidArgument, "%.200q holds a space or a line break", text).
			Then("Give one URL a line, with %%20 for a space. In a table, head the column \"url\".")
	case !looksLikeURL(text):
		return "", fault.New(fault.InvalidArgument, "%.200q is not a web address", text).
			Then("Give a full URL, such as https://example.org/page.")
	}
	url, err := policy(text)
	if err == nil && !hasScheme(url) {
		return "", fault.New(fault.InvalidArgument, "%.200q is not an http or https URL", text).Then("Serve the page over HTTP.")
	}
	return url, err
}

func (l *List) add(e Entry) {
	e.URL = strings.ToValidUTF8(e.URL, "\uFFFD")
	if l.seen[e.URL] {
		l.Duplicates++
		return
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	if l.full() {
		return
	}
	e.URL = strings.Clone(e.URL) // or it would keep the whole file in memory
	l.seen[e.URL] = true
	l.Entries = append(l.Entries, e)
}

func (l *List) full() bool { return len(l.Entries) > maxEntries }

// Read adds the URLs in a file of any kind, gzipped or not.
func (l *List) Read(ctx context.Context, file io.Reader) error {
	err := l.read(ctx, file, 0)
	if err == nil && l.full() {
		return tooMany()
	}
	return err
}

func tooMany() error {
	return fault.New(fault.InvalidArgument, "the list has over %d URLs", maxEntries).Then("Split it over several runs.")
}

func (l *List) read(ctx context.Context, file io.Reader, depth int) error {
	data, err := unpack(file)
	switch {
	case err != nil:
		return fault.New(fault.InvalidArgument, "the list cannot be read: %v", err).Then("Check that it is a whole file.").Because(err)
	case len(data) > MaxBytes:
		return fault.New(fault.InvalidArgument, "the list is over %d MiB", MaxBytes>>20).Then("Split it over several runs.")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return fault.New(fault.InvalidArgument, "the list is a workbook or a zip archive").Then("Save the sheet as CSV UTF-8.")
	}
	text := unwrap(plaintext.UnixLines(plaintext.Decode(data)))
	switch start := trim(text); {
	case strings.ContainsRune(text, 0):
		return plaintext.Check(text) // no part of such a file can be read
	case strings.HasPrefix(start, "<"):
		return l.readSitemap(ctx, text, depth)
	case jsonStart.MatchString(start):
		return l.readJSON(text)
	}
	return l.readTable(text)
}

// unwrap blanks a Markdown fence around a pasted list, and "// " comments above it. Lines keep their numbers.
func unwrap(text string) string {
	rest := strings.TrimSuffix(strings.TrimRight(text, " \n"), "\n```")
	blanked := 0
	for strings.HasPrefix(rest, "```") || strings.HasPrefix(rest, "// ") {
		_, rest, _ = strings.Cut(rest, "\n")
		blanked++
	}
	if blanked == 0 {
		return text
	}
	return strings.Repeat("\n", blanked) + rest
}

// unpack reads one byte more than a list may have.
func unpack(file io.Reader) ([]byte, error) {
	buffered := bufio.NewReader(io.LimitReader(file, MaxBytes+1))
	if start, _ := buffered.Peek(2); string(start) != "\x1f\x8b" { // a failure shows in the next read
		return io.ReadAll(buffered)
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(unpacked, MaxBytes+1))
}

// trim also drops the invisible marks that pasted text and joined files carry.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func hasScheme(text string) bool {
	scheme, _, found := strings.Cut(text, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

func looksLikeURL(text string) bool {
	host, _, _ := strings.Cut(text, "/")
	return strings.Contains(text, "://") || isHost(host)
}

// isHost tells "example.org" and "localhost:3000" from a stray word, an amount or a mail address.
func isHost(text string) bool {
	if strings.ContainsAny(text, "@,; \t") || strings.HasSuffix(text, ".") || !strings.ContainsAny(text, ".:") {
		return false
	}
	return strings.ContainsFunc(text, unicode.IsLetter) || strings.Count(text, ".") == 3
}
