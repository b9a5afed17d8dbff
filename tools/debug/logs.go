package debug

import (
	"github.com/skiff/skiff/tools/call"
)

// Logs is a family of tools.
var Logs = call.NewFamily("Console and network", ListConsoleMessages, ListNetworkRequests, getNetworkRequest)

// logPage tells what a listing of a log left out.
type logPage struct {
	Count      int `json:"count"`
	Dropped    int `json:"dropped,omitempty"`    // older entries that the log no longer holds
	NextOffset int `json:"nextOffset,omitempty"` // leads to older ones that it does
	More       int `json:"more,omitempty"`       // newer ones, which the same call with sinceLast returns
}

// newest returns the last limit entries before the last offset, oldest first.
func newest[T any](entries []T, dropped, offset, limit int) ([]T, logPage) {
	end := max(0, len(entries)-max(0, offset))
	start := max(0, end-limit)
	page := logPage{Count: end - start, Dropped: dropped}
	if start > 0 {
		page.NextOffset = len(entries) - start
	}
	return entries[start:end], page
}

// pageFilter is embedded by the tools that list a log, which outlasts a navigation.
type pageFilter struct {
	ThisPage bool `json:"thisPage" arg:"unlisted" desc:"Only since the latest load"`
}

// since returns the time from which entries count, by the browser's clock.
func (f pageFilter) since(env *call.Env) int64 {
	if hops := env.Page.Network.Hops(string(env.Page.Loading.State().Loader)); f.ThisPage && len(hops) > 0 {
		return hops[0].Time
	}
	return 0
}
