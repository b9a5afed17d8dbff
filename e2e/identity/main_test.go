// Package identity checks that a uid follows its record and no other, and that a report tells only what a person would notice.
package identity

import (
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
