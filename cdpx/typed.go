package cdpx

// SecretEdit is a new value of a password, card, code or key field, whether skiff or a person typed it.
type SecretEdit struct {
	Kind     string `json:"kind"`
	Value    string `json:"value"`
	Replaces string `json:"replaces"` // the value a keystroke before, if that was only a draft of this one
	Public   bool   `json:"public"`   // the page showed this word before it was typed
}
