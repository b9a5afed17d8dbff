package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
)

// signUp lists the text fields of the form, with what to enter.
var signUp = [][2]string{
	{"Given name", "Robin"}, {"Family name", "Example"}, {"Email", "robin@example.org"}, {"Phone", "555 0199"}, {"Company", "Example Works"},
	{"Street", "1 Sample Lane"}, {"Town", "Testville"}, {"Postcode", "00000"}, {"Username", "robin"}, {"Referral code", "TEA10"},
}

const (
	formToggle  = "Send me offers"
	formButton  = "Join"
	formWelcome = "Thank you, Robin. We wrote to robin@example.org."
	articleLink = "Skip to sources"
	articleNote = "Add a note"
)

func pages() http.Handler {
	mux := http.NewServeMux()
	for name, body := range map[string]string{"form": form(), "article": article(), "table-2000": table(2000), "table-20000": table(20000)} {
		mux.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			fmt.Fprintf(w, `<!doctype html><html lang="en"><title>%s</title>%s`, name, body)
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	return mux
}

func form() string {
	var page strings.Builder
	page.WriteString("<main><h1>Join the club</h1><form>")
	for i, field := range signUp {
		fmt.Fprintf(&page, `<p><label>%s <input id="f%d"></label>`, field[0], i)
	}
	fmt.Fprintf(&page, `<p><label><input type="checkbox"> %s</label><p><button>%s</button></form></main><script>
		onsubmit = async (event) => {
			event.preventDefault();
			await fetch('/join', { method: 'POST' });
			event.target.outerHTML = '<p role="status">Thank you, ' + f0.value + '. We wrote to ' + f2.value + '.</p>';
		};</script>`, formToggle, formButton)
	return page.String()
}

var vocabulary = strings.Fields(`the of and in to a was is for on as by with that from at which island river council harbour trade
	century northern population railway forest language coast treaty market climate bridge festival between during several early later`)

func phrase(random *rand.Rand, words int) string {
	chosen := make([]string, words)
	for i := range chosen {
		chosen[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(chosen, " ")
}

// article is shaped like a long encyclopaedia entry: about 8,000 elements, 3,000 of them links.
func article() string {
	random := rand.New(rand.NewPCG(1, 1))
	var page strings.Builder
	fmt.Fprintf(&page, `<a href="#sources">%s</a><div><button onclick="this.after(Object.assign(document.createElement('p'), { textContent: 'A note' }))">%s</button></div><nav><ul>`,
		articleLink, articleNote)
	for i := range 200 {
		fmt.Fprintf(&page, `<li><a href="/topic/%d"><span>%s</span></a>`, i, phrase(random, 2))
	}
	page.WriteString("</ul></nav><main><h1>An island</h1>")
	for section := range 40 {
		fmt.Fprintf(&page, "<h2><span>%s</span></h2>", phrase(random, 3))
		for range 6 {
			page.WriteString("<p>")
			for range 5 {
				fmt.Fprintf(&page, `%s <a href="/term/%d">%s</a> <i>%s</i>.<sup><a href="#s%[2]d">[%[2]d]</a></sup> `, phrase(random, 12), section*10+random.IntN(10), phrase(random, 2), phrase(random, 2))
			}
		}
	}
	page.WriteString(`<h2 id="sources">Sources</h2><ol>`)
	for i := range 400 {
		fmt.Fprintf(&page, `<li id="s%d"><span><cite><a href="/source/%[1]d">%s</a></cite> <b>%s</b></span>`, i, phrase(random, 6), phrase(random, 4))
	}
	return page.String() + "</ol></main>"
}

func table(rows int) string {
	random := rand.New(rand.NewPCG(2, 2))
	var page strings.Builder
	page.WriteString("<h1>Shipments</h1><table><tr><th>Number<th>Goods<th>Port<th>Weight")
	for i := range rows {
		fmt.Fprintf(&page, `<tr><td><a href="/shipment/%d">Shipment %[1]d</a><td>%s<td>%s<td>%d kg`, i, phrase(random, 3), phrase(random, 1), random.IntN(900))
	}
	return page.String() + "</table>"
}
