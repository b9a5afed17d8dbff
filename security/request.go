package security

import (
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// Request checks that a page may load address, which is as a browser spells it.
// For a file it looks at the disk.
func (p *Policy) Request(address string) error {
	switch scheme, rest := splitScheme(address); scheme {
	case "file":
		if _, err := p.file(rest); !fault.Is(err, fault.NotFound) {
			return err
		}
		return nil // the browser reports a missing file itself
	case "http", "https", "ws", "wss":
		o, ok := destination(address)
		if !ok {
			return p.unreadable(address)
		}
		if err := p.reserved.check(o); err != nil {
			return err
		}
		return p.origins.check(o)
	}
	return nil // it stays inside the browser, whose own rules apply
}

func (p *Policy) unreadable(address string) error {
	if p.origins.empty() && len(p.reserved.list()) == 0 {
		return nil
	}
	return fault.New(fault.Permission, "%.200q has a host that cannot be checked", address).Then("Use another address.")
}

// Suspects returns wildcard patterns that cover every URL that Request may
// refuse. All other requests can go ahead unseen.
func (p *Policy) Suspects() []string {
	ports := p.reserved.list()
	if !p.origins.empty() || slices.ContainsFunc(ports, isWebPort) {
		return []string{"*"}
	}
	// A browser lets only a file lead to a file, and any pattern at all slows every request.
	var patterns []string
	if p.fileOpened.Load() {
		patterns = append(patterns, "file:*")
	}
	for _, port := range ports {
		patterns = append(patterns, "*:"+port+"/*")
	}
	return patterns
}

// Page checks that tools may use a tab that shows address. A person can take a
// tab where no call could.
func (p *Policy) Page(address string) error {
	switch scheme, rest := splitScheme(address); {
	case address == "", scheme == "data", scheme == "chrome-error", scheme == "about" && isBlank(rest):
		return nil
	case scheme == "blob" && strings.HasPrefix(rest, "http"):
		return p.Request(rest)
	case scheme == "blob", scheme == "file", scheme == "http", scheme == "https":
		return p.Request(address)
	default:
		return schemeRefused(scheme)
	}
}

// file checks what follows "file:" in a URL, and returns the URL of the file itself.
func (p *Policy) file(rest string) (string, error) {
	if p.noFiles {
		return "", errNoFiles()
	}
	path, address, ok := filePath(rest)
	if !ok {
		return "", fault.New(fault.Permission, "file:%.200s is not a plain, absolute path on this machine", rest).
			Then("Give one such as %s.", fileURL(filepath.Join(p.example(false), "page.html")))
	}
	readable, err := p.Readable(path)
	if err != nil {
		return "", err
	}
	// Only an ordinary file opens. The browser's listing of a folder would name what ReadDir leaves out.
	file, err := readable.Open()
	if err != nil {
		return "", err
	}
	if !p.fileOpened.Swap(true) {
		p.Announce()
	}
	checked := fileURL(readable.Path())
	checked.RawQuery, checked.Fragment = address.RawQuery, address.Fragment
	return checked.String(), file.Close()
}

// ReadableURL is Readable for a file: URL.
func (p *Policy) ReadableURL(address string) (Readable, error) {
	_, rest := splitScheme(address)
	path, _, ok := filePath(rest)
	if !ok {
		return Readable{}, fault.New(fault.Permission, "%.200s is not a plain, absolute path on this machine", address)
	}
	return p.Readable(path)
}

// filePath reads what follows "file:", if that is a plain, absolute path on this machine.
func filePath(rest string) (path string, address *url.URL, ok bool) {
	address, err := url.Parse("file:" + strings.ReplaceAll(rest, `\`, "/"))
	if err != nil || address.Opaque != "" || address.Host != "" && !strings.EqualFold(address.Host, "localhost") ||
		!strings.HasPrefix(address.Path, "/") || strings.HasPrefix(address.Path, "//") ||
		slices.Contains(strings.FieldsFunc(address.Path, isSlash), "..") {
		return "", nil, false
	}
	path = address.Path
	if runtime.GOOS == "windows" {
		path = path[1:] // before the drive letter
	}
	return filepath.FromSlash(path), address, true
}

func isSlash(r rune) bool { return r == '/' || r == '\\' }

func fileURL(path string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
}

func schemeRefused(scheme string) error {
	return fault.New(fault.Permission, "%.40s: URLs are not allowed", scheme).Then("Use an http or https URL.")
}
