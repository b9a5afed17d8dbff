package article

import (
	"slices"
	"strings"

	"github.com/skiff/skiff/extract/internal/address"
)

// resolve returns the address that a browser makes of a link, less any user name and password, or "" if it leads nowhere.
func resolve(base address.Base, link string) string {
	link = strings.TrimSpace(link)
	if link == "" || link == "#" {
		return ""
	}
	target := base.Resolve(link)
	if scheme, _, _ := strings.Cut(target, ":"); slices.Contains([]string{"javascript", "data", "blob", "vbscript"}, scheme) {
		return ""
	}
	return target
}
