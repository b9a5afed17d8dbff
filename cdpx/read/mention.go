package read

import (
	"context"

	"github.com/chromedp/cdproto/cdp"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/outline"
)

// Mention names an element in a finding. It is zero for one that has left the page.
type Mention struct {
	UID  string `json:"uid,omitempty"`
	Text string `json:"element,omitempty"` // such as: button#pay "Pay now"
}

// mentioned mirrors the result of mentionById in mention.js.
type mentioned struct {
	Found Found  `json:"found"`
	Tag   string `json:"tag"`
	Name  string `json:"name"`
}

// Mention names any element of d, and gives it a uid if the outline has not.
func (d *Document) Mention(ctx context.Context, id int) (Mention, error) {
	const longestTag, longestName = 60, 40
	m, err := cdpx.RunMasked[*mentioned](ctx, d, "mentionById", id)
	if err != nil || m == nil {
		return Mention{}, err
	}
	text := outline.Shorten(m.Tag, longestTag)
	if m.Name != "" {
		text += " " + outline.Quote(outline.Shorten(m.Name, longestName))
	}
	return Mention{UID: d.Identify(m.Found).UID.String(), Text: text}, nil
}

// IDOf returns the id by which d knows a node that CDP named, or 0 if the node is not in d.
func (d *Document) IDOf(ctx context.Context, node cdp.BackendNodeID) (int, error) {
	defer d.Release()
	objects, err := d.Objects(ctx, []cdp.BackendNodeID{node})
	if err != nil || objects[0] == "" {
		return 0, err
	}
	return cdpx.Run[int](ctx, d, "ownId", objects[0])
}
