package traffic

import (
	"github.com/chromedp/cdproto/network"

	"github.com/skiff/skiff/security"
)

// OldestChrome is the first version in which each rule of byRule has its own offline. Earlier ones refuse the command.
const OldestChrome = 149

// Conditions are the state of the network. The zero value is the real one.
type Conditions struct {
	Offline      bool `json:"offline,omitzero"`
	LatencyMs    int  `json:"latencyMs,omitzero"`
	DownloadKbps int  `json:"downloadKbps,omitzero"` // no limit if 0
	UploadKbps   int  `json:"uploadKbps,omitzero"`
}

// byRule merges c with the policy's limits on WebSockets, as one command sets both. Neither
// interception nor Network.setBlockedURLs applies to a WebSocket, so a refused one is taken offline.
func (c Conditions) byRule(sockets []security.SocketRule) network.EmulateNetworkConditionsByRuleParams {
	matched := []*network.Conditions{}
	add := func(pattern string, refused bool) {
		matched = append(matched, &network.Conditions{
			URLPattern: pattern, Offline: refused || c.Offline, Latency: float64(c.LatencyMs),
			DownloadThroughput: throughput(c.DownloadKbps), UploadThroughput: throughput(c.UploadKbps),
		})
	}
	for _, rule := range sockets {
		add(rule.Pattern, rule.Refused)
	}
	if c != (Conditions{}) {
		add("", false) // the first match counts, so this takes the rest
	}
	return network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: matched, EmulateOfflineServiceWorker: new(c.Offline)}
}

// asNavigator returns what navigator.onLine and navigator.connection are to say.
func (c Conditions) asNavigator() network.OverrideNetworkStateParams {
	return network.OverrideNetworkStateParams{
		Offline: c.Offline, Latency: float64(c.LatencyMs),
		DownloadThroughput: throughput(c.DownloadKbps), UploadThroughput: throughput(c.UploadKbps),
	}
}

// throughput returns bytes a second, or -1 for no limit.
func throughput(kbps int) float64 {
	if kbps == 0 {
		return -1
	}
	return float64(kbps) * 1000 / 8
}
