package launch

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/fault"
)

// SandboxError is the cause of a start that failed for want of a sandbox.
type SandboxError struct{ Fix string }

func (SandboxError) Error() string { return "the browser cannot set up its sandbox" }

// sandboxFailure explains a browser whose output blames its sandbox, and is nil for any other.
// The browser's own words are left out, since they suggest switching it off.
func sandboxFailure(executable, output string) error {
	signs := []string{"No usable sandbox", "SUID sandbox helper", "Failed to move to new namespace"}
	if !slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(output, sign) }) {
		return nil
	}
	restricted, _ := os.ReadFile("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
	cause := SandboxError{sandboxFix(executable, strings.TrimSpace(string(restricted)) == "1")}
	return fault.New(fault.BrowserLost, "%s did not start: %v", executable, cause).
		Then("Ask the user to do this. %s", cause.Fix).Because(cause)
}

func sandboxFix(executable string, appArmorRestricts bool) string {
	const packaged = "Use Chrome or Chromium from a system package, which brings what the sandbox needs (on Debian, with chromium-sandbox)."
	if !appArmorRestricts {
		return packaged + " In a container, allow user namespaces."
	}
	profile := fmt.Sprintf(`abi <abi/4.0>, profile skiff-chrome %q flags=(unconfined) { userns, }`, executable)
	return "AppArmor denies this program user namespaces, as Ubuntu does from 23.10. As root, save the line `" + profile +
		"` as /etc/apparmor.d/skiff-chrome, and run `apparmor_parser -r /etc/apparmor.d/skiff-chrome`. Or: " + packaged
}
