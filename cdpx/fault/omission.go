package fault

// Omission is a part of the job that a successful reply leaves out, and the step that gets it.
type Omission struct {
	What string `json:"what"`
	Next string `json:"next"`
}
