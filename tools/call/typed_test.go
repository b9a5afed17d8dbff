package call

import (
	"context"
	"strings"
	"testing"

	"github.com/skiff/skiff/cdpx/fault"
)

func TestATypedCallTakesTheSamePath(t *testing.T) {
	type args struct {
		URL   URL `json:"url"`
		Limit int `json:"limit" default:"50"`
		Depth int `json:"depth" clamp:"1,9"`
	}
	type result struct {
		Got []args `json:"got"`
	}
	echo := Tool[args, result]{Name: "test.echo", Effect: Reads, Run: func(_ context.Context, env *Env, a args) (result, error) {
		env.Warn("at %s", a.URL)
		return result{[]args{a}}, nil
	}}
	client := testClient(t, Selection{}, echo)

	want := args{"https://example.org/", 50, 9}
	if got := echo.Call(t.Context(), client, args{URL: want.URL, Depth: 99}).Result().Got; len(got) != 1 || got[0] != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := echo.Call(t.Context(), client, args{URL: "file:///etc/passwd"}); !fault.Is(got.Err, fault.Permission) || got.Result().Got != nil {
		t.Errorf("past the policy: %s", got.JSON)
	}

	const password = "correct-horse-7"
	got := echo.Call(t.Context(), client, args{URL: "https://ada:" + password + "@example.org/"})
	for _, text := range []string{string(got.Result().Got[0].URL), got.Warnings[0]} {
		if strings.Contains(text, password) || !strings.Contains(text, "example.org") {
			t.Errorf("%q is not masked as the reply is: %s", text, got.JSON)
		}
	}
}
