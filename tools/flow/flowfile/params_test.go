package flowfile

import (
	"net/url"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestVersion2(t *testing.T) {
	data, err := os.ReadFile("testdata/v2.yaml")
	if err != nil {
		t.Fatal(err)
	}
	flow, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	if written, err := Marshal(flow); err != nil || string(written) != string(data) {
		t.Errorf("it is written as %s: %v", written, err)
	}
	filled, err := flow.With(Params{"nights": "{{city}}"})
	if err != nil {
		t.Fatal(err)
	}
	address, note := filled.Steps[0].URL, *filled.Steps[1].Value
	if address != "/rooms/San%20Jos%C3%A9?nights=%7B%7Bcity%7D%7D" || note != "{{city}} nights in San José, {{plain}}" {
		t.Errorf("got %s and %s", address, note)
	}
	for text, want := range map[string]string{
		"version: 1\nparams: {a: b}\nsteps: [copy: '{{a}}']":   "line 1: params and context need version 2",
		"version: 2\nparams: {a: b}\nsteps: [copy: '{{b}}']":   "line 2: no step holds {{a}}",
		"version: 2\nparams: {a b: c}\nsteps: [copy: '{{a}}']": "no name for a parameter",
		"version: 2\nparams: [a]\nsteps: [back]":               "names with their defaults",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func visit(address string) Step     { return Step{Action: Goto, URL: address} }
func click(l Locator) Step          { return Step{Action: Click, Target: &l} }
func clickCSS(selector string) Step { return click(Locator{Selector: selector}) }

func TestDeclareFindsWholeValuesAndNoSyntax(t *testing.T) {
	params := Params{"city": "New York", "area": "York", "n": "2", "tag": "div", "ward": "渋谷"}
	for _, steps := range [][2]Step{
		{visit("/in/New%20York?q=New+York&York=2&page=12"), visit("/in/{{city}}?q={{city}}&York={{n}}&page=12")},
		{visit("https://York.example/York#/York"), visit("https://York.example/{{area}}#/{{area}}")},
		{click(Locator{Role: "link", Name: "Step 2, Yorkshire", Row: "York"}), click(Locator{Role: "link", Name: "Step 2, Yorkshire", Row: "{{area}}"})},
		{click(Locator{Text: "東京都渋谷区"}), click(Locator{Text: "東京都{{ward}}区"})},
		{clickCSS(`div#at-York > a[title="div"] >> nth=2`), clickCSS(`div#at-{{area}} > a[title="{{tag}}"] >> nth=2`)},
		{clickCSS(`li >> text=It's New York >> a`), clickCSS(`li >> text=It's {{city}} >> a`)},
	} {
		if got := steps[0].rewrite(params.mark); !reflect.DeepEqual(got, steps[1]) {
			t.Errorf("got %s, want %s", got, steps[1])
		}
	}
	for want, params := range map[string]Params{
		"no step holds": {"city": "lima"}, "the same value": {"a": "Lima", "b": "Lima"}, "is empty": {"a": ""}, "is taken": {"x": "Lima"},
	} {
		flow := Flow{Steps: []Step{click(Locator{Text: "Lima {{x}}"})}}
		if err := flow.Declare(params); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v", params, err)
		}
	}
}

func filled(step Step, value string) (Step, error) {
	flow, err := (&Flow{Params: Params{"v": value}, Steps: []Step{step}}).With(nil)
	if err != nil {
		return Step{}, err
	}
	return flow.Steps[0], nil
}

func TestAValueThatWouldMeanSomethingElseIsRefused(t *testing.T) {
	for value, step := range map[string]Step{
		"..": visit("/orders/{{v}}/cancel"), "": visit("/orders/{{v}}"), " ": click(Locator{Role: "button", Name: "{{v}}"}),
		"1 or 1": clickCSS("//li[{{v}}]"), `\`: clickCSS(`//a[.="{{v}}"]`),
	} {
		if got, err := filled(step, value); err == nil {
			t.Errorf("%q gave %s", value, got)
		}
	}
}

func FuzzAValueStaysText(f *testing.F) {
	for _, seed := range []string{"a/b?c=d&e#f", `"], b[x="`, "x >> y", `it's \`, "%41 +*", "{{v}}", "/re/"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if step, err := filled(visit("/a/{{v}}/b?q={{v}}&r=1"), value); err == nil {
			address, err := url.Parse(step.URL)
			if err != nil || address.Path != "/a/"+value+"/b" || !reflect.DeepEqual(address.Query(), url.Values{"q": {value}, "r": {"1"}}) {
				t.Errorf("%q gave %s", value, step.URL)
			}
		}
		for _, selector := range []string{`a[title="{{v}}"] >> b`, `#at-{{v}} >> b`, `text={{v}} >> b`, `//a[.='{{v}}'] >> b`} {
			if step, err := filled(clickCSS(selector), value); err == nil && len(selectorSteps().FindAllString(step.Target.Selector, -1)) != 3 {
				t.Errorf("%q gave %s", value, step.Target.Selector)
			}
		}
	})
}
