// Package habits calls skiff as someone used to Playwright would, and repeats saved flows.
package habits

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

func start(t *testing.T, flags ...string) (*harness.Skiff, *harness.Site) {
	t.Helper()
	t.Parallel()
	return harness.Start(t, harness.Options{Args: flags}), harness.NewSite(t)
}
