package place

import (
	"regexp"
	"strings"
	"sync"
)

// webOrigin needs no parser, since a browser writes an address in one way, and always with a path.
var webOrigin = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^https?://[^/]*`) })

// URLFits reports whether pattern is the whole of a tab's address or, if it starts with "/", all that follows the origin.
// In pattern, * stands for any text.
func URLFits(pattern, address string) bool {
	origin := webOrigin().FindString(address)
	if strings.HasPrefix(pattern, "/") {
		address = address[len(origin):]
	} else if pattern == origin && address == origin+"/" {
		return true
	}
	parts := strings.Split(pattern, "*")
	address, fits := strings.CutPrefix(address, parts[0])
	if len(parts) == 1 {
		return fits && address == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, address, found = strings.Cut(address, part)
		fits = fits && found
	}
	return fits && strings.HasSuffix(address, parts[len(parts)-1])
}
