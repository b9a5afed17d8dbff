package read

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/records"
	"github.com/skiff/skiff/cdpx/scrape"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
)

// How many records a reply holds unless limit says otherwise.
const (
	usualRecords  = 100
	sampleRecords = 3 // when a file has them all
)

type extractArgs struct {
	Selector string             `json:"selector" arg:"required" desc:"Each card, or a table"`
	Fields   json.RawMessage    `json:"fields" desc:"Within a card: title=h2,url=a@href,tags=.tag[]. Omit for a table"`
	Next     string             `json:"next" desc:"Next or load-more selector"`
	MaxPages int                `json:"maxPages" default:"10" clamp:"1,1000"`
	Path     *security.Writable `json:"path" desc:"Saves all as .jsonl or .csv"`
	Limit    int                `json:"limit" clamp:"1,10000" desc:"In the reply"`
	Offset   int                `json:"offset" clamp:"0,1000000000"`
	readFrame
}

type extractResult struct {
	Total      int              `json:"total"`
	Pages      int              `json:"pages,omitempty"`
	Stopped    string           `json:"stopped,omitempty"`
	Incomplete bool             `json:"incomplete,omitempty"`
	Duplicates int              `json:"duplicatesSkipped,omitempty"`
	Blank      int              `json:"blankSkipped,omitempty"`
	Omitted    []fault.Omission `json:"omitted,omitempty"`
	Path       string           `json:"path,omitempty"`
	NextOffset int              `json:"nextOffset,omitempty"`
	Records    []records.Record `json:"records"`
}

var extractRecords = call.Tool[extractArgs, extractResult]{
	Name:    "browser.extract",
	Summary: "Turn repeated cards or a table into records, across pages.",
	Effect:  call.ChangesPage, // it clicks next
	Tab:     call.QueuedTab,
	Paged:   "records",
	Example: `{"selector":".product","fields":"name=h2,url=a@href","next":"a[rel=next]","path":"output/products.csv"}`,
	Deadline: func(a extractArgs) time.Duration {
		// Each page may use the limit thrice: for its control, its load and its records.
		return time.Duration(a.MaxPages) * max(time.Minute, 3*call.Milliseconds(a.TimeoutMs))
	},
	Run: runExtract,
}

func runExtract(ctx context.Context, env *call.Env, a extractArgs) (extractResult, error) {
	ctx = env.ReturnsData(ctx)
	fields, err := records.ParseFields(string(a.Fields))
	if err != nil {
		return extractResult{}, err
	}
	encode, err := recordFormat(a.Path)
	if err != nil {
		return extractResult{}, err
	}
	scraped, err := a.scrape(ctx, env, scrape.Request{Frame: a.Frame(), Selector: a.Selector, Fields: fields, Next: a.Next})
	if err != nil {
		return extractResult{}, err
	}
	env.SetFrame(scraped.Frame)
	env.WarnEach(records.Unmatched(fields, scraped.Records))
	all, limit := scraped.Records, cmp.Or(a.Limit, usualRecords)
	result := extractResult{
		Total: len(all), Stopped: scraped.Stopped, Incomplete: scraped.Unfinished, Duplicates: scraped.Duplicates,
		Blank: scraped.Blank, Omitted: scraped.Omitted(),
	}
	if scraped.Repeated > 0 {
		env.Warn("%d records equal one on an earlier page, and were kept.", scraped.Repeated)
	}
	if a.Next != "" || scraped.Pages > 1 {
		result.Pages = scraped.Pages
	}
	if a.Path != nil {
		if err := a.Path.WriteFile(encode(all), security.Ordinary); err != nil {
			return extractResult{}, fault.New(fault.From(err).Code, "%d records were read but not saved: %s", len(all), fault.From(err).Message).
				Then("Repeat the call with another path and offset:1, which saves all of them without turning pages again.").Because(err)
		}
		result.Path, limit = a.Path.Path(), cmp.Or(a.Limit, sampleRecords)
	}
	result.Records = all[min(a.Offset, len(all)):min(a.Offset+limit, len(all))]
	result.NextOffset = offsetAfter(a.Offset, len(result.Records), len(all))
	return result, nil
}

// scrape never reads afresh for an offset after turning pages: the tab has left them.
func (a extractArgs) scrape(ctx context.Context, env *call.Env, request scrape.Request) (*scrape.Result, error) {
	if a.Offset == 0 || a.Next == "" {
		return call.Continue(env, env.Tab, request, a.Offset, func() (*scrape.Result, error) {
			return env.Tab.Scraper.Scrape(ctx, request, a.MaxPages, a.options(env), func(pages int) {
				env.Progress(call.Progress{Done: float64(pages), Total: float64(a.MaxPages), Message: "pages read"})
			})
		})
	}
	if kept := env.Tab.Scraper.Kept(request); kept != nil {
		return kept, nil
	}
	return nil, fault.New(fault.InvalidArgument, "with next, offset continues the tab's latest extraction, and this is not it").
		Then("Go to the first page, and call again without offset.")
}

// recordFormat returns the encoder that a file's name asks for, or nil without a file.
func recordFormat(file *security.Writable) (func([]records.Record) []byte, error) {
	if file == nil {
		return nil, nil
	}
	switch strings.ToLower(filepath.Ext(file.Path())) {
	case ".csv":
		return records.CSV, nil
	case ".jsonl", ".ndjson":
		return records.JSONLines, nil
	}
	return nil, fault.New(fault.InvalidArgument, "the name %s does not say which format to save", filepath.Base(file.Path())).
		Then("End path in .jsonl or .csv.")
}
