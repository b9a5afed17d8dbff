package place

import (
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// webOrigin needs no parser, since a browser writes an address in one way, and always with a path.
var webOrigin = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^https?://[^/]*`) })

// URLFits reports whether pattern is the whole of a tab's address or, if it starts with "/", all that follows the origin.
// In pattern, * stands for any text. An escape fits what it stands for, since sites differ in what they escape.
func URLFits(pattern, address string) bool {
	origin := webOrigin().FindString(address)
	if strings.HasPrefix(pattern, "/") {
		address = address[len(origin):]
	} else if pattern == origin && address == origin+"/" {
		return true
	}
	parts := strings.Split(pattern, "*")
	for i, part := range parts {
		parts[i] = unescaped(part)
	}
	address, fits := strings.CutPrefix(unescaped(address), parts[0])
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

// unescaped decodes all but the characters that divide an address, and reads + as a space.
func unescaped(text string) string {
	kept := strings.NewReplacer("%2F", "%252F", "%3F", "%253F", "%23", "%2523", "%26", "%2526", "%3D", "%253D").Replace(text)
	if decoded, err := url.QueryUnescape(kept); err == nil {
		return decoded
	}
	return text
}
