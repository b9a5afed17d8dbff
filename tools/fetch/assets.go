package fetch

import (
	"maps"
	"slices"
	"strings"

	"github.com/skiff/skiff/cdpx/render"
	"github.com/skiff/skiff/extract/source"
	"github.com/skiff/skiff/security"
)

// mostFiles bounds the files of a kind, where each page asks for others.
const mostFiles = 200

// counters are the sites of services that count visitors. Their scripts read every page's address, and differ from day to day.
var counters = []string{
	"google-analytics.com", "analytics.google.com", "googletagmanager.com", "doubleclick.net", "cloudflareinsights.com", "plausible.io",
	"matomo.cloud", "usefathom.com", "simpleanalyticscdn.com", "goatcounter.com", "gc.zgo.at", "umami.is", "clarity.ms",
}

func isOfCounter(address string) bool {
	origin, _, _ := security.SplitURL(address) // what is no address has no host
	return slices.ContainsFunc(counters, func(site string) bool { return strings.HasSuffix("."+origin.Host, "."+site) })
}

// assetsOf returns those that could be served otherwise tomorrow, and so change what the page shows.
func assetsOf(study *render.Study) []render.Asset {
	return slices.DeleteFunc(study.Assets, func(asset render.Asset) bool {
		return !strings.HasPrefix(asset.URL, "http") || isOfCounter(asset.URL)
	})
}

// withScripts completes an observation from the assets of its page.
func withScripts(observation source.Observation, assets []render.Asset) source.Observation {
	observation.Reads = slices.DeleteFunc(observation.Reads, func(read source.Read) bool { return isOfCounter(read.Script) })
	observation.Scripts = map[string]string{}
	for _, asset := range assets {
		if asset.IsScript {
			observation.Scripts[asset.URL], observation.Scripts[asset.FinalURL] = asset.Body, asset.Body
		}
	}
	return observation
}

// mayBringContent leaves out another site's scripts and what is sent to it, which is how other counters work.
func mayBringContent(asset render.Asset) bool {
	return !asset.IsSheet && (!asset.IsForeign || !asset.IsScript && !asset.IsSent)
}

// with returns a copy of f that has the assets too. One that has changed in the meantime keeps its first digest.
func (f files) with(assets []render.Asset) files {
	joined := files{}
	for _, asset := range assets {
		if joined[asset.URL] = ""; !asset.IsSent && !f.has(asset) {
			joined[asset.URL] = digestOf([]byte(asset.Body))
		}
	}
	if maps.Copy(joined, f); len(joined) > mostFiles {
		return files{"": ""}
	}
	return joined
}

func (f files) has(asset render.Asset) bool {
	_, found := f[asset.URL]
	return found
}
