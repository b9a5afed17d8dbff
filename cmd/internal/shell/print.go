package shell

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/call"
)

// PrintJSON writes the reply's blocks as one object on one line.
func PrintJSON(stdout io.Writer, reply call.Reply) error {
	type image struct {
		MIMEType string `json:"mimeType"`
		Data     []byte `json:"data"`
	}
	blocks := struct {
		Result json.RawMessage `json:"result"`
		Text   string          `json:"text,omitempty"`
		Images []image         `json:"images,omitempty"`
	}{Result: json.RawMessage(reply.JSON), Text: reply.Text}
	for _, picture := range reply.Images {
		blocks.Images = append(blocks.Images, image{picture.MIMEType, picture.Data})
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(blocks)
}

// Print writes the reply for a reader: the active tab if withTab, a line for each of the
// tool's fields, then the text. Warnings go to stderr, and an image to a temporary file.
func Print(stdout, stderr io.Writer, reply call.Reply, withTab bool) error {
	var head struct {
		PageID     *int
		URL, Title string
		Warnings   []string
	}
	_ = json.Unmarshal([]byte(reply.JSON), &head) // whatever fits is enough
	fields, err := budget.ObjectOf(json.RawMessage(reply.JSON))
	if err != nil {
		return err
	}
	for _, warning := range head.Warnings {
		fmt.Fprintln(stderr, "skiff: warning:", Harmless(warning))
	}
	envelope := []string{"ok", "requestId", "timestamp", "pageId", "url", "title", "domVersion", "activeFrameId", "error", "warnings"}
	for _, name := range envelope {
		fields.Delete(name)
	}

	var lines, passages []string
	if withTab && head.PageID != nil && reply.Err == nil {
		lines = append(lines, fmt.Sprintf("tab %d %q %s", *head.PageID, head.Title, head.URL))
	}
	for _, field := range fields {
		var text string
		switch isText := json.Unmarshal(field.Value, &text) == nil && text != ""; {
		case isText && strings.Contains(text, "\n"):
			passages = append(passages, field.Name+":\n"+text)
		default:
			lines = append(lines, field.Name+": "+cmp.Or(text, string(field.Value)))
		}
	}
	if fields.Get("path") != nil {
		reply.Images = nil // the tool has saved it
	}
	for _, picture := range reply.Images {
		path, err := save(picture)
		if err != nil {
			return fault.New(fault.Permission, "cannot save the image: %v", err).Then("Give --path, or use --json.").Because(err)
		}
		lines = append(lines, "image: "+path)
	}
	lines = append(lines, passages...)
	if reply.Text != "" {
		lines = append(lines, reply.Text)
	}
	if len(lines) == 0 {
		return nil
	}
	_, err = fmt.Fprintln(stdout, Harmless(strings.TrimSuffix(strings.Join(lines, "\n"), "\n")))
	return err
}

// PrintText is Print with only the text on stdout, for a pipe. The rest goes to stderr.
func PrintText(stdout, stderr io.Writer, reply call.Reply) error {
	text := call.Reply{JSON: "{}", Text: reply.Text}
	reply.Text = ""
	return cmp.Or(Print(stdout, stderr, text, false), Print(stderr, stderr, reply, false))
}

func save(picture call.Image) (string, error) {
	file, err := os.CreateTemp("", "skiff-image-*."+strings.TrimPrefix(picture.MIMEType, "image/"))
	if err != nil {
		return "", err
	}
	_, err = file.Write(picture.Data)
	return file.Name(), cmp.Or(err, file.Close())
}

// Harmless replaces the control characters with which a page's text could command a terminal.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
