// Package tools declares skiff's tools, one file for each family. The path
// that their calls take is in package call.
package tools

import "github.com/skiff/skiff/tools/call"

//go:generate go test -run TestReferenceIsCurrent . -update

// family is a group of tools that shares a section of the reference.
type family struct {
	title string
	tools []call.Declaration
}

func newFamily(title string, tools ...call.Declaration) family { return family{title, tools} }

// families lists every tool, in the order of the reference.
func families() []family {
	return []family{
		navigationTools,
		snapshotTools,
		readingTools,
		fetchTools,
		pointerTools,
		keyboardTools,
		scrollTools,
		formTools,
		googleFormTools,
		listingTools,
		waitTools,
		dialogTools,
		handOverTools,
		browserTools,
		pageTools,
		eventTools,
		sessionTools,
		savedSessionTools,
		logTools,
		trafficTools,
		fileTools,
		debuggerTools,
		recordTools,
		suiteTools,
		memoryTools,
		captureTools,
		scriptTools,
		flowTools,
	}
}

// Catalog returns all tools, with the selected ones on offer.
func Catalog(selection call.Selection) (*call.Catalog, error) {
	all := []call.Declaration{scriptLocate, scriptEvents, scriptLocalize, suiteInspect}
	for _, family := range families() {
		all = append(all, family.tools...)
	}
	return call.NewCatalog(all, selection)
}
