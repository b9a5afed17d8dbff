// Package tools is the catalog of skiff's tools. Each family is declared in a
// package below it, and the path that calls take is in package call.
package tools

//go:generate go test -run TestReferenceIsCurrent . -update

import (
	"github.com/skiff/skiff/tools/act"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/crawl"
	"github.com/skiff/skiff/tools/debug"
	"github.com/skiff/skiff/tools/dialect"
	"github.com/skiff/skiff/tools/fetch"
	"github.com/skiff/skiff/tools/files"
	"github.com/skiff/skiff/tools/flow"
	"github.com/skiff/skiff/tools/inspect"
	"github.com/skiff/skiff/tools/journal"
	"github.com/skiff/skiff/tools/login"
	"github.com/skiff/skiff/tools/media"
	"github.com/skiff/skiff/tools/read"
	"github.com/skiff/skiff/tools/script"
	"github.com/skiff/skiff/tools/sites"
	"github.com/skiff/skiff/tools/suite"
	"github.com/skiff/skiff/tools/tabs"
)

// families lists every tool, in the order of the reference.
func families() []call.Family {
	return []call.Family{
		act.Navigation, read.Snapshots, read.DOM, fetch.Tools, crawl.Tools,
		act.Mouse, act.Keyboard, act.Scrolling, act.Forms, sites.GoogleForms, sites.Listings, act.Waiting, act.Dialogs,
		tabs.HandOver, tabs.Browser, tabs.Pages, tabs.Events, tabs.Cookies, login.Tools,
		debug.Logs, debug.Traffic, files.Tools, debug.Debugger, inspect.Tools, media.Tools,
		suite.Tools, journal.Tools, read.Capture, script.Tools, flow.Tools,
	}
}

// Catalog returns all tools, with the selected ones on offer.
func Catalog(selection call.Selection) (*call.Catalog, error) {
	all := append([]call.Declaration{suite.Inspect}, script.Inner...)
	for _, family := range families() {
		all = append(all, family.Tools...)
	}
	return call.NewCatalog(all, selection, dialect.Playwright()...)
}
