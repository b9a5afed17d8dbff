package polite

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	for header, want := range map[string]time.Duration{
		" 7": 7 * time.Second, "99999999999999999999": MaxHold, "-1": 0, "soon": 0, "": 0,
		"Wed, 02 Jan 2030 03:04:35 GMT": 30 * time.Second,
		"Tue, 01 Jan 2030 00:00:00 GMT": 0,
	} {
		if got := RetryAfter(header, now); got != want {
			t.Errorf("%q: got %v, want %v", header, got, want)
		}
	}
}

func TestRobots(t *testing.T) {
	for name, c := range map[string]struct {
		status  int
		file    string
		allowed bool
		delay   time.Duration
	}{
		"missing":    {404, "User-agent: *\nDisallow: /", true, 0},
		"down":       {503, "", false, 0},
		"pattern":    {200, "User-agent: *\nDisallow: /*?q=", false, 0},
		"our group":  {200, "User-agent: *\nDisallow: /\n\nUser-agent: Skiff\nAllow: /\nCrawl-delay: 2", true, 2 * time.Second},
		"long delay": {200, "User-agent: *\nCrawl-delay: 86400", true, maxCrawlDelay},
		"sloppy":     {200, "Disallow: /x\r\nUser-agent: *\r\nCrawl-delay: slow\r\nDisallow: /shop", false, 0},
		"stray rule": {200, "Disallow: /shop\nUser-agent: *\nDisallow: /x", true, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			requests := 0
			robots := Robots{Get: func(context.Context, string, int64) (int, []byte, error) {
				requests++
				return c.status, []byte(c.file), nil
			}}
			for range 5 {
				if delay, err := robots.Check(t.Context(), "https://a.example", "/shop?q=tea"); delay != c.delay || (err == nil) != c.allowed {
					t.Errorf("%s: got %v, %v", name, delay, err)
				}
			}
			if requests > robotsTries {
				t.Errorf("%s: the file was requested %d times", name, requests)
			}
		})
	}
}
