package call

import (
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/place"
)

func TestAPlaceIsDecodedWhole(t *testing.T) {
	type args struct {
		Place *place.Place `json:"locator" arg:"hidden"`
	}
	spec := Tool[args, struct{}]{Name: "test.place", Effect: Reads}.Spec()
	decoded, err := spec.decode([]byte(`{"locator":{"role":"button","in":{"role":"form","in":{"testId":"cart"}}}}`), "", nil, false)
	if got, want := as[args](decoded.value).Place.String(), `button in form in test id "cart"`; err != nil || got != want {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
	for _, malformed := range []string{`"Save"`, `[]`, `{"role":7}`, `{"in":"form"}`} {
		_, err := spec.decode([]byte(`{"locator":`+malformed+`}`), "", nil, false)
		if !fault.Is(err, fault.InvalidArgument) || !strings.HasPrefix(err.Error(), "locator must be") {
			t.Errorf("%s: got %v", malformed, err)
		}
	}
}
