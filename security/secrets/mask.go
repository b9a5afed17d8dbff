package secrets

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Mask replaces secrets with placeholders. It never changes, and a nil Mask hides nothing.
type Mask struct {
	values []*hidden
	data   bool
}

// A span is a part of a text, and what stands in for it.
type span struct {
	from, to int
	mark     string
}

func placeholder(key string) string { return "<secret:" + key + ">" }

// withSecret returns a mask that also hides a bound key's value, in each form that its use gives it.
func (m *Mask) withSecret(key, value string, use Use) *Mask {
	for _, form := range use.of(value).forms(value) {
		if maskable(form) {
			m = m.with(key, form)
		}
	}
	return m
}

// with returns a mask that also hides one text under a bound key's name.
func (m *Mask) with(key, value string) *Mask {
	if m != nil && slices.ContainsFunc(m.values, func(h *hidden) bool { return h.value == value }) {
		return m
	}
	return m.And(&Mask{values: []*hidden{newHidden(placeholder(key), value)}})
}

// And returns a mask that hides what either does. For a value of both, m's placeholder is used.
func (m *Mask) And(other *Mask) *Mask {
	if m == nil || other == nil {
		return cmp.Or(m, other)
	}
	return &Mask{values: slices.Concat(m.values, other.values), data: m.data}
}

// ForData returns the mask for text that a caller keeps, such as a file's or a record's.
// There an ordinary word is taken for a secret only where it is a field's value.
func (m *Mask) ForData() *Mask {
	if m == nil {
		return nil
	}
	return &Mask{values: m.values, data: true}
}

// Text returns text with each secret replaced. Masking it again changes nothing.
func (m *Mask) Text(text string) string {
	if m == nil {
		return text
	}
	var spans []span
	for _, h := range m.values {
		spans = append(spans, h.find(text, m.data)...)
	}
	if len(spans) == 0 {
		return text
	}
	spans = append(spans, m.placeholders(text)...)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	var out strings.Builder
	done := 0
	for _, s := range spans {
		if s.to > done { // else it lies within the last one
			out.WriteString(text[done:max(done, s.from)])
			out.WriteString(s.mark)
			done = s.to
		}
	}
	return out.String() + text[done:]
}

// placeholders finds earlier masking, in which a value such as "secret" must not match again.
func (m *Mask) placeholders(text string) (spans []span) {
	for _, h := range m.values {
		for at := range occurrences(text, h.mark) {
			spans = append(spans, span{at, at + len(h.mark), h.mark})
		}
	}
	return spans
}

// JSON masks the strings of a valid JSON value, and leaves its names and structure alone.
func (m *Mask) JSON(value []byte) []byte {
	if m == nil {
		return value
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var out []byte
	done := 0
	for kind := decoder.PeekKind(); kind != 0; kind = decoder.PeekKind() {
		if kind != '"' {
			if _, err := decoder.ReadToken(); err != nil {
				break
			}
			continue
		}
		quoted, err := decoder.ReadValue()
		if err != nil {
			break
		}
		if within, count := decoder.StackIndex(decoder.StackDepth()); within == '{' && count%2 == 1 {
			continue
		}
		text, _ := jsontext.AppendUnquote(nil, quoted) // invalid UTF-8 is replaced, as it is in any reply
		if masked := m.Text(string(text)); masked != string(text) {
			end := int(decoder.InputOffset())
			out, _ = jsontext.AppendQuote(append(out, value[done:end-len(quoted)]...), masked)
			done = end
		}
	}
	if done == 0 {
		return value
	}
	return append(out, value[done:]...)
}
