package budget

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The ceiling on one reply, in bytes of text.
const (
	DefaultCeiling = 280_000
	MinCeiling     = 32_768
	MaxCeiling     = 2_000_000
)

// MaxImageBytes bounds the pictures of one reply. In base64, and beside a full
// DefaultCeiling of text, they stay under the 1 MB past which Claude Desktop refuses a result.
const MaxImageBytes = 520_000

// TextBlock stands for a reply's plain text where a field's name is expected.
const TextBlock = "(text)"

// noticeRoom is kept free for the truncation fields, nextOffset and retryWith.
const noticeRoom = 384

// Reply is the text of one answer: a JSON block and an optional plain one.
type Reply struct {
	Fields Object
	Text   string
}

// Size returns the bytes that the two blocks take when sent.
func (r Reply) Size() int { return r.Fields.size() + len(r.Text) }

// Origin describes the call behind a reply, so that a cut can say how to go on.
type Origin struct {
	Takes  []string // the names of the tool's arguments
	Paged  string   // the list or text that offset counts in, by item or by byte
	Offset int
}

// Fit returns the reply within ceiling bytes, or MinCeiling if that is more. It
// cuts the largest parts only, and no more than it must, then says so in the fields.
func Fit(reply Reply, ceiling int, origin Origin) Reply {
	reply.Text = strings.ToValidUTF8(reply.Text, "\uFFFD")
	ceiling = max(ceiling, MinCeiling)
	original := reply.Size()
	if original <= ceiling {
		return reply
	}

	// The plain text competes for room as one more field.
	room := ceiling - noticeRoom
	parts := append(Object{{TextBlock, jsontext.Value(reply.Text)}}, reply.Fields...).leading(room)
	var cuts []cut
	parts.share(room, func(part Field, room int) jsontext.Value {
		value, made := cutPart(part, room, part.Name == origin.Paged)
		cuts = append(cuts, made)
		return value
	})

	fields := parts[1:]
	for _, made := range cuts {
		made.correct(&fields, origin)
	}
	fields.Set("truncated", true)
	fields.Set("truncationReason", "response_payload_budget_exceeded")
	fields.Set("originalBytes", original)
	fields.Set("maxPayloadBytes", ceiling)
	fields.Set("retryWith", retryWith(cuts, origin))
	return Reply{Fields: fields, Text: string(parts[0].Value)}
}

// cut records what became of one part, in items for a list and bytes for a text.
type cut struct {
	name      string
	isList    bool
	had, kept int
}

func cutPart(part Field, room int, paged bool) (jsontext.Value, cut) {
	made := cut{name: part.Name}
	switch {
	case part.Name == TextBlock:
		text, _ := PageLines(string(part.Value), 0, room)
		if len(text) < room/2 { // one long line would waste the room
			text, _ = PageText(string(part.Value), 0, room)
		}
		made.kept = len(text)
		return jsontext.Value(text), made
	case part.Value.Kind() == '"':
		marker := ellipsis
		if paged {
			marker = "" // pages must join up exactly
		}
		value := shrinkString(unquote(part.Value), room, marker)
		made.kept = len(unquote(value)) - len(marker)
		return value, made
	case part.Value.Kind() == '[':
		items := children(part.Value)
		value := shrinkArray(items, room, 0)
		made.isList, made.had, made.kept = true, len(items), len(children(value))
		return value, made
	}
	return shrink(part.Value, room, 0), made
}

// correct brings the tool's own counts and nextOffset into line with the cut.
func (c cut) correct(fields *Object, origin Origin) {
	for _, counter := range []string{"count", "returned"} {
		if c.isList && string(fields.Get(counter)) == strconv.Itoa(c.had) {
			fields.Set(counter, c.kept)
		}
	}
	switch {
	case origin.Paged == "":
		fields.Delete("nextOffset") // following it would skip what was cut
	case origin.Paged == c.name && (!c.isList || c.kept < c.had):
		fields.Set("nextOffset", origin.Offset+c.kept)
	}
}

// retryWith suggests arguments of this tool under which the same call fits.
func retryWith(cuts []cut, origin Origin) Object {
	retry := Object{}
	suggest := func(value any, names ...string) {
		if i := slices.IndexFunc(names, func(n string) bool { return slices.Contains(origin.Takes, n) }); i >= 0 {
			retry.Set(names[i], value)
		}
	}
	suggest(Low, "detail")
	suggest(false, "fullPage")
	for _, made := range cuts {
		switch {
		case made.isList:
			suggest(max(made.kept, 1), "maxItems", "limit", "maxNodes", "maxLinks", "maxPages", "maxQuestions")
		case made.kept > 0:
			suggest(made.kept, "maxChars", "maxBodyChars")
		}
	}
	return retry
}
