package form

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"

	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/read"
)

// Files are what an upload sends: some files, or one folder.
type Files struct {
	Paths  []string
	Folder bool
}

// Upload gives files to a file input, to whatever opens a file chooser, or to a
// drop zone. If l is zero, they go to the chooser that the last action opened, and no files cancel that.
func Upload(ctx context.Context, r *read.Reader, l locate.Locator, files Files, options action.Options) (action.Outcome, error) {
	return action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		if !l.IsZero() {
			return a.Attempt(ctx, l, func(el read.Element) error { return uploadTo(ctx, a, el, files) })
		}
		chooser := r.Page.FileChooser.Open()
		if chooser == nil || chooser.Session.Err() != nil {
			return fault.New(fault.InvalidArgument, "the call names no element, and no file chooser is open").
				Then("Pass the uid of the file input, its button or its drop zone.")
		}
		if _, err := a.BeginAtFocus(ctx); err != nil {
			return err
		}
		if len(files.Paths) == 0 {
			r.Page.FileChooser.Forget()
			return nil
		}
		return answerChooser(ctx, a, "the file chooser", files)
	})
}

// Drop drags files, and text by its MIME type, onto an element from outside the page.
func Drop(
	ctx context.Context, r *read.Reader, l locate.Locator, files Files, data map[string]string, options action.Options,
) (action.Outcome, error) {
	var items []*input.DragDataItem
	for _, mimeType := range slices.Sorted(maps.Keys(data)) {
		items = append(items, &input.DragDataItem{MimeType: mimeType, Data: data[mimeType]})
	}
	return action.Run(ctx, r, options, func(ctx context.Context, a *action.Action) error {
		return a.Attempt(ctx, l, func(el read.Element) error {
			if dropped, err := dropFiles(ctx, a, el, files, items...); dropped || err != nil {
				return err
			}
			return fault.New(fault.NotActionable, "%s does not accept that drop", el.Label).
				Then("Drop onto another element, or upload with browser_set_input_files.")
		})
	})
}

// answerChooser gives files to the open chooser, which stays open if it refuses them.
func answerChooser(ctx context.Context, a *action.Action, label string, files Files) error {
	chooser := a.Page.FileChooser.Open()
	if chooser == nil {
		return cdpx.PageChanged()
	}
	if len(files.Paths) == 0 {
		return nothingToClear(label)
	}
	if err := setFiles(ctx, a, *chooser, label, files); err != nil {
		return err
	}
	a.Page.FileChooser.Forget()
	return nil
}

func nothingToClear(label string) error {
	return fault.New(fault.InvalidArgument, "empty paths clear a file input, and %s is none", label).
		Then("Click the page's own control for removing a file, or pass the selector input[type=file].")
}

func uploadTo(ctx context.Context, a *action.Action, located read.Element, files Files) error {
	el, f, err := located.Field(ctx)
	if err != nil {
		return err
	}
	if f.Kind == "file" {
		return uploadToInput(ctx, a, el, f, files)
	}
	if len(files.Paths) == 0 {
		return nothingToClear(located.Label)
	}
	listens, err := cdpx.Run[bool](ctx, located.Doc, "isDropZone", located.ID)
	if err != nil {
		return err
	}
	if listens {
		if dropped, err := dropFiles(ctx, a, located, files); dropped || err != nil {
			return err
		}
	}
	return uploadByClick(ctx, a, located, files)
}

func uploadByClick(ctx context.Context, a *action.Action, located read.Element, files Files) error {
	a.Page.FileChooser.Forget()
	if err := a.Click(ctx, located, action.Press{}); err != nil {
		return err
	}
	opened, err := a.Page.FileChooser.Await(ctx, action.SettleLimit)
	if err != nil {
		return err
	}
	if opened {
		return answerChooser(ctx, a, located.Label, files)
	}
	// A framework listens for drops at its root, so only a drag can tell whether this is one of its zones.
	if n := located.Node(); !located.Doc.IsGone() && (n == nil || n.Role != "button" && n.Role != "link") {
		dropped, err := dropFiles(ctx, a, located, files)
		if dropped {
			a.Note("A click opened no file chooser, so the files were dropped there. Check that the page shows them.")
		}
		if dropped || err != nil && !read.IsObstacle(err) {
			return err
		}
	}
	return fault.New(fault.NotActionable, "%s is no file input or drop zone, and a click on it opened no file chooser", located.Label).
		Then("Take a snapshot to see what the click did, or pass the selector input[type=file].")
}

func uploadToInput(ctx context.Context, a *action.Action, el read.Element, f read.Field, files Files) error {
	if err := el.CheckUsable(ctx); err != nil {
		return err
	}
	node, err := el.Doc.BackendID(ctx, el.ID)
	if err != nil {
		return err
	}
	if err := a.Begin(ctx, el); err != nil {
		return err
	}
	a.Page.FileChooser.Forget() // one that an earlier click opened was most likely this input's
	if len(files.Paths) == 0 {
		a.Acted = true
		return el.Doc.Do(ctx, "clearFiles", el.ID)
	}
	to := cdpx.FileInput{Session: el.Doc.Session, Frame: el.Doc.FrameID, Node: node, Multiple: f.Multiple}
	return setFiles(ctx, a, to, el.Label, files)
}

func setFiles(ctx context.Context, a *action.Action, to cdpx.FileInput, label string, files Files) error {
	if to.Node == 0 {
		return fault.New(fault.Unsupported, "%s uses the File System Access API, whose dialog CDP cannot answer", label).
			Then("Look for a drop zone or a plain file input on the page.")
	}
	world, takesFolder, err := watchInput(ctx, a, to)
	switch {
	case err != nil:
		return err
	case takesFolder && !files.Folder:
		return fault.New(fault.InvalidArgument, "%s takes a folder, not files", label).Then("Pass the path of one folder.")
	case files.Folder && !takesFolder:
		return fault.New(fault.InvalidArgument, "%s takes files, and the path is a folder", label).Then("Name the files inside it.")
	case len(files.Paths) > 1 && !to.Multiple:
		return fault.New(fault.InvalidArgument, "%s takes one file, not %d", label, len(files.Paths)).Then("Pass a single path.")
	}
	a.Acted = true
	_, err = cdpx.Ask(ctx, to.Session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: files.Paths, BackendNodeID: to.Node})
	if err != nil || !takesFolder {
		return err
	}
	return world.IgnoreMovedOn(world.Do(ctx, "awaitFolder"))
}

// watchInput returns a world from which the input is watched, and whether it takes a folder.
func watchInput(ctx context.Context, a *action.Action, to cdpx.FileInput) (*cdpx.World, bool, error) {
	frame := a.Page.Frames.ByID(to.Frame)
	if frame == nil {
		return nil, false, cdpx.PageChanged()
	}
	world, err := frame.World(ctx)
	if err != nil {
		return nil, false, err
	}
	defer world.Release()
	inputs, err := world.Objects(ctx, []cdp.BackendNodeID{to.Node})
	if err != nil || inputs[0] == "" {
		return nil, false, cmp.Or(err, cdpx.PageChanged())
	}
	takesFolder, err := cdpx.Run[bool](ctx, world, "watchFileInput", inputs[0])
	return world, takesFolder, err
}

// dropFiles drags files onto el and lets go, unless the page declines them: the browser would then open them itself.
func dropFiles(
	ctx context.Context, a *action.Action, el read.Element, files Files, items ...*input.DragDataItem,
) (dropped bool, err error) {
	at, err := a.AimAt(ctx, el, true)
	if err == nil {
		err = a.Begin(ctx, el)
	}
	if err == nil && at.Scrolled {
		err = a.AwaitReaction(ctx) // the browser routes a drag by the last frame that it drew
	}
	if err == nil {
		err = el.Doc.Do(ctx, "watchDrag")
	}
	if err != nil {
		return false, err
	}
	const copyLinkOrMove = 1 | 2 | 16
	data := &input.DragData{Items: append([]*input.DragDataItem{}, items...), Files: files.Paths, DragOperationsMask: copyLinkOrMove}
	send := func(steps ...input.DispatchDragEventType) error {
		for _, step := range steps {
			event := input.DispatchDragEventParams{Type: step, X: at.X, Y: at.Y, Data: data}
			if err := cdpx.Command(ctx, a.Page, input.DispatchDragEvent, event); err != nil {
				return err
			}
		}
		return nil
	}
	// A zone often answers the first of these with an overlay, which then takes the drop.
	if err := send("dragEnter", "dragOver", "dragOver"); err != nil {
		return false, err
	}
	if welcome, err := cdpx.Run[bool](ctx, el.Doc, "dragWasWelcome"); err != nil || !welcome {
		return false, cmp.Or(err, send("dragCancel"))
	}
	a.Acted = true
	return true, send("drop")
}
