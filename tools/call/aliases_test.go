package call

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

type aliasArgs struct {
	UID      string `json:"uid,omitempty"`
	Selector string `json:"selector,omitempty"`
	Double   bool   `json:"double,omitempty" alias:"doubleClick"`
	Action   string `json:"action,omitempty" enum:"accept,dismiss"`
	Fields   []struct {
		UID   string `json:"uid,omitempty"`
		Value any    `json:"value,omitempty"`
	} `json:"fields,omitempty"`
}

func aliasSpec(effect Effect) *Spec {
	return Tool[aliasArgs, struct{}]{Name: "test.act", Effect: effect, Example: `{}`}.Spec()
}

func TestArgumentsOfOtherServersAndClients(t *testing.T) {
	for given, want := range map[string]string{
		`{"target":"ax-3","element":"Save button"}`:    `{"uid":"ax-3"}`,
		`{"target":"f1e12"}`:                           `{"uid":"f1e12"}`,
		`{"target":"#save","uid":""}`:                  `{"selector":"#save"}`,
		`{"uid":"","ref":"ax-3","target":"ax-3"}`:      `{"uid":"ax-3"}`,
		`{"double":"true","doubleClick":true}`:         `{"double":true}`,
		`{"accept":true}`:                              `{"action":"accept"}`,
		`{"accept":"false","action":"dismiss"}`:        `{"action":"dismiss"}`,
		`{"accept":null,"target":"","element":null}`:   `{}`,
		`{"fields":[{"target":"ax-1","element":"A"}]}`: `{"fields":[{"uid":"ax-1"}]}`,
		`{"wait_for_previous":true}`:                   `{}`,
	} {
		args, err := aliasSpec(ChangesPage).decode([]byte(given), "", nil, false)
		if got, _ := json.Marshal(args.value); err != nil || string(got) != want || args.warnings != nil {
			t.Errorf("%s gave %s, %v, %v", given, got, args.warnings, err)
		}
	}
}

func TestACallThatChangesSomethingTakesNoDoubtfulArgument(t *testing.T) {
	for given, want := range map[string]string{
		`{"dubble":true}`:                     "dubble: the nearest is double",
		`{"fields":[{},{"valeu":1}]}`:         "fields[1].valeu: the nearest is value",
		`{"fields":"[{\"valeu\":1}]"}`:        "fields[0].valeu",
		`{"uid":"ax-1","ref":"ax-2"}`:         "ref stands for uid",
		`{"uid":"ax-1","target":"#save"}`:     "target stands for uid",
		`{"selector":"#a","target":"ax-2"}`:   "target stands for selector",
		`{"double":false,"doubleClick":true}`: "doubleClick stands for double",
		`{"action":"dismiss","accept":true}`:  "accept stands for action",
		`{"accept":"gladly"}`:                 "accept must be true or false",
		`{"element":"Save button"}`:           "only describes",
	} {
		for _, effect := range []Effect{Steers, ChangesPage, ChangesFiles} {
			if _, err := aliasSpec(effect).Check([]byte(given), nil); !fault.Is(err, fault.InvalidArgument) || !strings.Contains(err.Error(), want) {
				t.Errorf("%s gave %v", given, err)
			}
		}
	}
}

func TestAReadingCallChangesSomethingOnceItNamesAFile(t *testing.T) {
	type args struct {
		Path *security.Writable `json:"path"`
	}
	spec, policy := Tool[args, struct{}]{Effect: Reads}.Spec(), testPolicy(t)
	if warnings, err := spec.Check([]byte(`{"full":true}`), policy); err != nil || len(warnings) != 1 {
		t.Errorf("without a file: %q, %v", warnings, err)
	}
	if _, err := spec.Check([]byte(`{"full":true,"path":"output/a"}`), policy); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("with a file: %v", err)
	}
}
