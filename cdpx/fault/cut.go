package fault

// CutShort is the failure of a body that ended early.
func CutShort(address string) *Error {
	return New(Navigation, "%s broke off before its end", address).Then("Try again.")
}
