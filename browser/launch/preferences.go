package launch

import (
	"os"
	"path/filepath"
)

// throwawayPreferences switch off the password manager and autofill, which have no flags.
// In a temporary profile they have nothing to offer, and take a fifth of the time of filling a form.
const throwawayPreferences = `{"credentials_enable_service":false,"profile":{"password_manager_leak_detection":false},
"autofill":{"profile_enabled":false,"credit_card_enabled":false}}`

// seedThrowaway prepares a temporary profile, before its browser starts.
func seedThrowaway(dataDir string) error {
	profile := filepath.Join(dataDir, "Default")
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(profile, "Preferences"), []byte(throwawayPreferences), 0o600)
}
