package call

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
)

type sampleTarget struct {
	UID string `json:"uid,omitempty" desc:"Element"`
}

type sampleArgs struct {
	sampleTarget
	Limit  int      `json:"limit,omitempty" clamp:"1,200" arg:"rare"`
	Button string   `json:"button,omitempty" enum:"left,right" default:"left"`
	Force  *bool    `json:"force,omitempty" arg:"hidden"`
	Values []string `json:"values,omitempty" alias:"value"`
	Fields []struct {
		Value any `json:"value" arg:"required"`
	} `json:"fields,omitempty" arg:"rare"`
}

func testPolicy(t testing.TB) *security.Policy {
	t.Helper()
	policy, err := security.New(security.Config{Workspace: t.TempDir(), Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return policy
}

func sampleSpec() *Spec { return Tool[sampleArgs, struct{}]{Name: "test.sample", Example: `{}`}.Spec() }

func TestSchemaIsMinimal(t *testing.T) {
	want := `{"type":"object","properties":{"uid":{"type":"string","description":"Element"},` +
		`"button":{"type":"string","enum":["left","right"]},"values":{"type":"array","items":{"type":"string"}}}}`
	if got := string(sampleSpec().Schema(true)); got != want {
		t.Errorf("brief schema = %s", got)
	}
	nested := `"fields":{"type":"array","items":{"type":"object","properties":{"value":{"type":"string"}},"required":["value"]}}`
	if got := string(sampleSpec().Schema(false)); !strings.Contains(got, nested) || strings.Contains(got, "force") {
		t.Errorf("full schema = %s", got)
	}
}

func TestDecodingIsLenient(t *testing.T) {
	for given, want := range map[string]string{
		``:                                       `{"button":"left"}`,
		`{"limit":null,"button":"","force":""}`:  `{"button":"left"}`,
		`{"ref":"ax-1","limit":"3"}`:             `{"uid":"ax-1","limit":3,"button":"left"}`,
		`{"uid":"ax-1","ref":"ax-1"}`:            `{"uid":"ax-1","button":"left"}`,
		`{"limit":1e9,"button":"Right"}`:         `{"limit":200,"button":"right"}`,
		`{"force":"false","value":"a,b"}`:        `{"button":"left","force":false,"values":["a,b"]}`,
		`{"values":[12345678901234567890,true]}`: `{"button":"left","values":["12345678901234567890","true"]}`,
		`{"values":"[\"a\",\"b\"]"}`:             `{"button":"left","values":["a","b"]}`,
		`"{\"fields\":{\"value\":false}}"`:       `{"button":"left","fields":[{"value":false}]}`,
	} {
		args, err := sampleSpec().decode([]byte(given), "", nil, false)
		if got, _ := json.Marshal(args.value); err != nil || string(got) != want || args.warnings != nil {
			t.Errorf("%s gave %s, %v, %v", given, got, args.warnings, err)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for given, want := range map[string]string{
		`{"limit":"many"}`:            `limit must be a number, not "many"`,
		`{"limit":"NaN"}`:             `limit must be a number, not "NaN"`,
		`{"force":"perhaps"}`:         `force must be true or false, not "perhaps"`,
		`{"button":"top"}`:            `button must be one of left, right, not "top"`,
		`{"uid":{"a":1}}`:             `uid must be a string, not {"a":1}`,
		`{"fields":[{"value":1},{}]}`: `fields[1].value is required`,
		`[1]`:                         `the arguments must be an object, not [1]`,
		`{"uid":`:                     `the arguments are not valid JSON`,
	} {
		if _, err := sampleSpec().Check([]byte(given), nil); !fault.Is(err, fault.InvalidArgument) || err.Error() != want {
			t.Errorf("%s gave %v", given, err)
		}
	}
}

func TestUnknownArgumentsNameTheNearest(t *testing.T) {
	got, err := sampleSpec().Check([]byte(`{"limt":1,"mouseButton":"left"}`), nil)
	want := []string{"unknown argument limt was ignored; the nearest is limit", "unknown argument mouseButton was ignored; the nearest is button"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPolicyAppliesByType(t *testing.T) {
	type args struct {
		URL  URL                 `json:"url"`
		From []security.Readable `json:"from"`
		To   *security.Writable  `json:"to"`
	}
	spec, policy := Tool[args, struct{}]{Effect: Reads}.Spec(), testPolicy(t)
	allowed := []byte(`{"url":"example.org","from":"input/a","to":"output/b"}`)
	decoded, err := spec.decode(allowed, "", policy, false)
	if got := as[args](decoded.value); err != nil || !strings.HasPrefix(string(got.URL), "https://") || !strings.HasPrefix(got.To.Path(), policy.Workspace()) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := spec.decode(allowed, "", policy, true); !fault.Is(err, fault.Permission) || spec.ReadOnly() {
		t.Errorf("a write in read-only mode gave %v", err)
	}
	for _, given := range []string{`{"url":"javascript:1"}`, `{"from":["input/a","../a"]}`, `{"to":"input/a"}`} {
		if _, err := spec.Check([]byte(given), policy); !fault.Is(err, fault.Permission) {
			t.Errorf("%s gave %v", given, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{`{"fields":[null,[]]}`, `{"values":[null]}`, `{"":1,"limit":-1e999}`, `"\"\""`, "\xff"} {
		f.Add([]byte(seed))
	}
	spec := sampleSpec()
	f.Fuzz(func(t *testing.T, raw []byte) {
		if _, err := spec.Check(raw, nil); err != nil && !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%q gave %v", raw, err)
		}
	})
}
