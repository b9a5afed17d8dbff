package security

import (
	"maps"
	"regexp"
	"strings"
	"sync"
)

// credentialName matches the end of a field's name.
const credentialName = `(?:pass(?:word|wd|phrase|code)?(?:[_-]?confirm(?:ation)?|\d)?|pwd|secret|token|api[_-]?key)`

var credentialFields = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)(` + credentialName + `"\s*:\s*")(?:[^"\\]|\\.)+`),
		regexp.MustCompile(`(?i)(` + credentialName + `(?:\]|%5D)?=)[^&#\s"]+`),
		regexp.MustCompile(`(?i)(` + credentialName + `\]?"\r\n\r\n)[^\r]+`),
	}
})

var addressPassword = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(://[^/\s:@"]*:)[^/\s"]+@`) })

// MaskFields hides the password of a URL, and the values of fields that are named like a
// password, token or key, in a URL, a form, a multipart form or JSON.
func MaskFields(text string) string {
	text = addressPassword().ReplaceAllString(text, "${1}"+Masked+"@")
	for _, field := range credentialFields() {
		text = field.ReplaceAllString(text, "${1}"+Masked)
	}
	return text
}

// Masked stands in for a credential.
const Masked = "[masked]"

// MaskHeaders returns a copy of headers without the values that sign a person in.
func MaskHeaders(headers map[string]string) map[string]string {
	shown := maps.Clone(headers)
	for name := range shown {
		if IsCredentialHeader(name) {
			shown[name] = Masked
		}
	}
	return shown
}

// IsCredentialHeader reports whether a header's value signs a person in.
func IsCredentialHeader(name string) bool {
	switch strings.ToLower(name) {
	case "authorization", "proxy-authorization", "cookie", "set-cookie", "x-api-key", "x-auth-token":
		return true
	}
	return false
}
