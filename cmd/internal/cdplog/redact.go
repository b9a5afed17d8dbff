package cdplog

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/secrets"
)

const maxStringChars = 300

var queryValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([?&#][^?&#=\s]+=)[^&#\s]+`) })

// holdsContent reports whether a member carries what was typed, stored, posted or read back. The wire
// does not say which text is a password, so all of it is left out.
func holdsContent(name string) bool {
	switch name {
	case "value", "oldValue", "newValue", "nodeValue", "characterData", "attributes", "strings", "outerHTML", "entries",
		"text", "source", "promptText", "userInput", "payload", "password", "username", "cookieLine", "privateKey",
		"postData", "postDataEntries", "body", "data", "payloadData", "headersText", "requestHeadersText":
		return true
	}
	return security.IsCredentialHeader(name)
}

// redact returns payload with its structure and without its content, or nil if it is not JSON.
func redact(method string, payload jsontext.Value, mask *secrets.Mask) jsontext.Value {
	lenient := []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
	var out bytes.Buffer
	r := redactor{
		in: jsontext.NewDecoder(bytes.NewBuffer(payload), lenient...), out: jsontext.NewEncoder(&out, lenient...),
		mask: mask, keystroke: method == "Input.dispatchKeyEvent",
	}
	if r.value(false) != nil {
		return nil
	}
	return out.Bytes()
}

type redactor struct {
	in        *jsontext.Decoder
	out       *jsontext.Encoder
	mask      *secrets.Mask
	keystroke bool // nearly every member names the key
}

// value copies the next value, or a placeholder if it is hidden.
func (r redactor) value(hidden bool) error {
	if hidden {
		if err := r.in.SkipValue(); err != nil {
			return err
		}
		return r.out.WriteToken(jsontext.String(security.Masked))
	}
	token, err := r.in.ReadToken()
	if err != nil {
		return err
	}
	kind := token.Kind()
	if kind == '"' {
		token = jsontext.String(plain(token.String(), r.mask))
	}
	if err := r.out.WriteToken(token); err != nil || kind != '{' && kind != '[' {
		return err
	}
	for next := r.in.PeekKind(); next != '}' && next != ']'; next = r.in.PeekKind() {
		if kind == '{' {
			err = r.member()
		} else {
			err = r.value(false)
		}
		if err != nil {
			return err
		}
	}
	return r.value(false) // the closing bracket
}

func (r redactor) member() error {
	token, err := r.in.ReadToken()
	if err != nil {
		return err
	}
	name := token.String()
	if err := r.out.WriteToken(jsontext.String(r.mask.Text(name))); err != nil {
		return err
	}
	return r.value(holdsContent(name) || r.keystroke && name != "type")
}

// plain shortens a string, less its secrets and the values of any query, where a form may have put a password.
func plain(text string, mask *secrets.Mask) string {
	text = budget.Label(mask.Text(text), maxStringChars)
	return security.MaskFields(queryValue().ReplaceAllString(text, "${1}"+security.Masked))
}
