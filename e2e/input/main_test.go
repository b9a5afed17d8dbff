// Package input checks that input lands on the thing meant, and that its effect is read back.
package input

import (
	"slices"
	"testing"

	"github.com/skiff/skiff/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type args = harness.Args

// briefly is for a call that waits in vain.
var briefly = args{"timeoutMs": 1000}

func byLabels(pairs ...any) args {
	var fields []args
	for pair := range slices.Chunk(pairs, 2) {
		fields = append(fields, args{"label": pair[0], "value": pair[1]})
	}
	return args{"fields": fields, "timeoutMs": 1000}
}

func words(text string) harness.Element { return harness.Element{Name: text} }
