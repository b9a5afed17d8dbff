package keys

// OnMac returns the chord that does on macOS what a caller means by c. There Control+a
// goes to the start of the line, in a field and in an editor with keys of its own alike.
func (c Chord) OnMac() Chord {
	if c.Mask() == Control && c.Key.Code == "KeyA" {
		c.Modifiers = []Key{usLayout().byName["meta"]}
	}
	return c
}

// Commands returns the editing commands to send with the key-down event to a
// browser on macOS. There the system turns shortcuts into commands, and it
// never sees input that comes over CDP. Send none to a browser elsewhere.
func (c Chord) Commands() []string {
	mask := c.Mask()
	if command := macEdit(mask, c.Key.Code); command != "" {
		return []string{command}
	}
	command := macMove(mask&^Shift, c.Key.Code)
	if command == "" {
		return nil
	}
	if mask&Shift != 0 {
		command += "AndModifySelection"
	}
	return []string{command}
}

type shortcut struct {
	mask int
	code string
}

// macEdit gives Control's shortcuts the meaning that they have on other systems. A page
// that takes the keys for itself, as a terminal does, still sees Control and stops the command.
func macEdit(mask int, code string) string {
	return map[shortcut]string{
		{Meta, "KeyA"}:            "selectAll",
		{Meta, "KeyC"}:            "copy",
		{Meta, "KeyX"}:            "cut",
		{Meta, "KeyV"}:            "paste",
		{Meta, "KeyZ"}:            "undo",
		{Meta | Shift, "KeyZ"}:    "redo",
		{Control, "KeyA"}:         "selectAll",
		{Control, "KeyC"}:         "copy",
		{Control, "KeyX"}:         "cut",
		{Control, "KeyV"}:         "paste",
		{Control, "KeyZ"}:         "undo",
		{Control | Shift, "KeyZ"}: "redo",
		{Control, "Backspace"}:    "deleteWordBackward",
		{Control, "Delete"}:       "deleteWordForward",
		{0, "Backspace"}:          "deleteBackward",
		{Shift, "Backspace"}:      "deleteBackward",
		{Alt, "Backspace"}:        "deleteWordBackward",
		{Meta, "Backspace"}:       "deleteToBeginningOfLine",
		{0, "Delete"}:             "deleteForward",
		{Alt, "Delete"}:           "deleteWordForward",
		{Control, "KeyD"}:         "deleteForward",
		{Control, "KeyH"}:         "deleteBackward",
		{Control, "KeyK"}:         "deleteToEndOfParagraph",
		{Control, "KeyT"}:         "transpose",
		{Control, "KeyY"}:         "redo",
	}[shortcut{mask, code}]
}

// macMove lists the caret movements, each of which selects when Shift is added.
// Home and End act as on other systems, which is what a caller means by them.
func macMove(mask int, code string) string {
	return map[shortcut]string{
		{0, "ArrowLeft"}:        "moveLeft",
		{0, "ArrowRight"}:       "moveRight",
		{0, "ArrowUp"}:          "moveUp",
		{0, "ArrowDown"}:        "moveDown",
		{0, "Home"}:             "moveToBeginningOfLine",
		{0, "End"}:              "moveToEndOfLine",
		{Alt, "ArrowLeft"}:      "moveWordLeft",
		{Alt, "ArrowRight"}:     "moveWordRight",
		{Alt, "ArrowUp"}:        "moveToBeginningOfParagraph",
		{Alt, "ArrowDown"}:      "moveToEndOfParagraph",
		{Meta, "ArrowLeft"}:     "moveToBeginningOfLine",
		{Meta, "ArrowRight"}:    "moveToEndOfLine",
		{Meta, "ArrowUp"}:       "moveToBeginningOfDocument",
		{Meta, "ArrowDown"}:     "moveToEndOfDocument",
		{Control, "ArrowLeft"}:  "moveWordLeft",
		{Control, "ArrowRight"}: "moveWordRight",
		{Control, "Home"}:       "moveToBeginningOfDocument",
		{Control, "End"}:        "moveToEndOfDocument",
		{Control, "KeyE"}:       "moveToEndOfParagraph",
		{Control, "KeyB"}:       "moveBackward",
		{Control, "KeyF"}:       "moveForward",
		{Control, "KeyP"}:       "moveUp",
		{Control, "KeyN"}:       "moveDown",
	}[shortcut{mask, code}]
}
