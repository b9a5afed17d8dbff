package journal

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// pageText returns what a page might say to break out of its quotation marks.
func pageText(random *rand.Rand) string {
	pieces := []string{"word ", "\n## Goal\n", `"`, `\`, "水壶", "\u2028", "\u202e", "<img src=x>", "![a](b)", " @./file", "\r", "\x00", "🎉"}
	var text strings.Builder
	for range 1 + random.IntN(1<<random.IntN(9)) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestPackKeepsItsBudgetAndItsQuotes(t *testing.T) {
	t.Parallel()
	quoted := regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"(?:\.\.\.)?`)
	const stamp = `[\w-]+#\d+( [\d-]+ [\d:]+Z)?`
	own := regexp.MustCompile(`^(|Q|# Journal of Q, last kept by Q|Status: Q|- Next: Q|- and \d+ more|- (active )?Q Q|- ` + stamp + ` Q Q|## Recent events|` +
		`## (Goal \(|Last checkpoint \(|Open tabs \(as of )` + stamp + `\))$`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		event := func() Event {
			return Event{Session: fixtureSession, Seq: random.IntN(1e6), Time: now(), Role: pageText(random), Text: pageText(random)}
		}
		state := State{Latest: Overview{Project: pageText(random), Agent: pageText(random)}, Goal: event(), Checkpoint: event(), Tabs: event()}
		state.Checkpoint.Status = pageText(random)
		var recent []Event
		for range 1 + random.IntN(1<<random.IntN(6)) {
			recent = append(recent, event())
			state.Checkpoint.Next = append(state.Checkpoint.Next, pageText(random))
			state.Tabs.Tabs = append(state.Tabs.Tabs, Tab{pageText(random), pageText(random), random.IntN(4) == 0})
		}
		budget := MinBudget + random.IntN(1<<random.IntN(14))
		pack := state.brief(recent, budget)
		if len(pack) > budget || !utf8.ValidString(pack) || strings.Count(pack, "\n## ") != 4 || !strings.Contains(pack, recent[0].ID()) {
			t.Fatalf("%d bytes for a budget of %d:\n%s", len(pack), budget, pack)
		}
		for line := range strings.SplitSeq(strings.Replace(pack, packNote, "", 1), "\n") {
			if !own.MatchString(quoted.ReplaceAllString(line, "Q")) || strings.ContainsAny(line, "<\r\u2028\u202e") || strings.Contains(line, "](") || strings.Contains(line, " @") {
				t.Fatalf("text got out in %s", line)
			}
		}
		if back, err := strconv.Unquote(quote(state.Goal.Text)); back != state.Goal.Text {
			t.Fatalf("%q came back as %q: %v", state.Goal.Text, back, err)
		}
	}
}

func TestRedactorHidesWhatIsEntered(t *testing.T) {
	t.Parallel()
	var r Redactor
	for _, c := range []struct{ tool, args, want string }{
		{"browser_fill", `{"uid":"ax-1","text":"open sesame","submit":true}`, `{"submit":true,"text":"[masked]","uid":"ax-1"}`},
		{"browser_fill_form", `{"fields":[{"label":"PIN","value":1234}]}`, `{"fields":[{"label":"PIN","value":"[masked]"}]}`},
		{"browser_press", `{"key":"s"}`, `{"key":"[masked]"}`},
		{"browser_press", `{"key":"Enter"}`, `{"key":"Enter"}`},
		{"browser_click", `{"text":"Pay"}`, `{"text":"Pay"}`},
		{"browser_route", `{"headers":{"name":"x"}}`, `{"headers":"[masked]"}`},
		{"browser_goto", `{"url":"https://ann:pw@a.example/?p=open+sesame&token=t&page=2"}`, `{"url":"https://ann:[masked]@a.example/?p=[masked]&token=[masked]&page=2"}`},
	} {
		if got, _ := r.Arguments(c.tool, []byte(c.args)); got != c.want {
			t.Errorf("%s %s became %s", c.tool, c.args, got)
		}
	}
}
