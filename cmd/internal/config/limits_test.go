package config

import (
	"maps"
	"testing"
)

func TestOnlyWhatNarrowsIsALimit(t *testing.T) {
	narrow := Values{
		"read-only": "true", "force-cdp": "true", "cdp-port": "9222", "cdp-endpoint": "http://127.0.0.1:9222",
		"require-profile": "true", "action-pacing": "true", "action-min-ms": "100", "action-max-ms": "200",
		"allow-evaluate": "false", "allow-cdp": "false", "allow-all-cookies": "false", "allow-suite-commands": "false",
		"trust-workspace": "false", "kill-chrome": "false", "tools": "core",
		"allow-origins": "a.example", "block-origins": "b.example", "evaluate-origins": "a.example",
		"proxy": "http://proxy.example:3128", "browser-args": "--proxy-server=proxy.example:3128",
	}
	if got := narrow.Limits(); !maps.Equal(got, narrow) {
		t.Errorf("these would lapse with a session's process: %v", narrow.Without(got))
	}
	wide := Values{
		"read-only": "false", "allow-evaluate": "true", "allow-origins": "[]", "proxy": "",
		"cdp-port": "9222", "browser-args": "--lang=de", "capture-profile": "full",
	}
	if got := wide.Limits(); len(got) > 0 {
		t.Errorf("these would outlast a session's process: %v", got)
	}
}
