package oauth

import (
	_ "embed"
	"html/template"
	"net/http"
	"sync"
)

//go:embed page.html
var pageSource string

var pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })

// A page asks for consent or explains a problem.
type page struct {
	Consent *consentForm
	Problem string
}

type consentForm struct {
	Client      string // whatever it calls itself
	Destination string // the host or application that gets the code
	Action      string
	Attempt     string
}

func show(w http.ResponseWriter, status int, content page) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	// No form-action: browsers apply it to the redirects that follow, which lead to GitHub and to the client.
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = pageTemplate().Execute(w, content) // the browser has gone
}

func refuse(w http.ResponseWriter, status int, problem string) {
	show(w, status, page{Problem: problem})
}
