package sites

import (
	"context"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/extract/sites"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/page"
)

const jobList = "a list of Indeed jobs"

func readJobs(ctx context.Context, env *call.Env) (list sites.JobList, err error) {
	err = watchSite(ctx, env, layoutPatience, func(shown sites.Page) bool {
		list = shown.Jobs()
		return list.State != sites.Unrecognised
	})
	return list, err
}

// jobsRefusal returns why the site shows no jobs, or "" if it does not refuse to.
func jobsRefusal(state sites.State) string {
	switch state {
	case sites.Blocked:
		return blockedMessage
	case sites.SignIn:
		return "Indeed shows no more without an account. Ask the user to sign in."
	}
	return ""
}

type extractIndeedArgs struct {
	Limit   int                `json:"limit" default:"20"`
	SaveDir *security.Writable `json:"saveDir"`
	call.OnTab
}

type jobsResult struct {
	listing
	Jobs []sites.Job `json:"jobs,omitzero"`
}

var extractIndeed = call.Tool[extractIndeedArgs, jobsResult]{
	Name:    "jobs.extract_indeed",
	Summary: "Read the open Indeed page's jobs.",
	Effect:  call.Reads,
	Tab:     call.QueuedTab,
	Example: `{"limit":10,"saveDir":"output/jobs"}`,
	Run: func(ctx context.Context, env *call.Env, a extractIndeedArgs) (result jobsResult, err error) {
		list, err := readJobs(ctx, env)
		switch {
		case err != nil:
		case list.State == sites.Unrecognised:
			err = unrecognised(jobList)
		case list.State == sites.Listed:
			result.Jobs, result.listing, err = listEntries(list.Jobs, a.Limit, a.SaveDir)
		default:
			result.listing = listing{
				Blocked: new(list.State == sites.Blocked), AuthRequired: new(list.State == sites.SignIn), Message: jobsRefusal(list.State),
			}
		}
		return result, err
	},
}

type nextJobsArgs struct {
	Mode string `json:"mode" enum:"direct,click,auto" default:"direct"`
}

type nextJobsResult struct {
	Clicked   bool   `json:"clicked"`
	Navigated bool   `json:"navigated"`
	URL       string `json:"url"`
	Start     int    `json:"start,omitempty"`
	End       bool   `json:"end,omitempty"` // there are no further jobs
	Message   string `json:"message,omitempty"`
	page.Effects
}

var indeedNextPage = call.Tool[nextJobsArgs, nextJobsResult]{
	Name:    "jobs.indeed_next_page",
	Summary: "Go to Indeed's next page.",
	Effect:  call.ChangesPage,
	Tab:     call.QueuedTab,
	Example: `{}`,
	Run: func(ctx context.Context, env *call.Env, a nextJobsArgs) (nextJobsResult, error) {
		before, err := readJobs(ctx, env)
		result := nextJobsResult{URL: env.Page.Info().URL, Message: jobsRefusal(before.State)}
		switch {
		case err != nil || result.Message != "":
			return result, err
		case before.State == sites.Unrecognised && before.NextUID == "":
			return result, unrecognised(jobList)
		case before.Last && before.NextUID == "":
			result.End = true
			return result, nil
		case a.Mode == "click" && before.NextUID == "":
			result.Message = "The page shows no link to a next one. Try mode direct."
			return result, nil
		}
		if err := result.turnPage(ctx, env, a.Mode, before); err != nil || result.Interrupted() {
			return result, err
		}
		after, err := readJobs(ctx, env)
		result.URL, result.Message = env.Page.Info().URL, jobsRefusal(after.State)
		result.End = after.State == sites.Listed && after.Repeats(before) && result.Settled == nil
		if after.State == sites.Unrecognised {
			result.Message = "The new page is not recognised as " + jobList + "."
		}
		return result, err
	},
}

func (r *nextJobsResult) turnPage(ctx context.Context, env *call.Env, mode string, list sites.JobList) error {
	if mode != "click" {
		address, start, err := sites.NextJobsURL(r.URL)
		var outcome action.Outcome
		if err == nil {
			outcome, err = openAddress(ctx, env, address)
		}
		if err == nil || mode == "direct" || list.NextUID == "" {
			r.Navigated, r.Start, r.Effects = !outcome.Interrupted(), start, page.Report(env, outcome)
			return err
		}
		// A failed load leaves an error page in the list's place.
		if env.Page.Info().URL != r.URL {
			if _, err := openAddress(ctx, env, r.URL); err != nil {
				return err
			}
		}
		if list, err = readJobs(ctx, env); err != nil {
			return err
		}
	}
	outcome, err := action.Click(ctx, env.Reader, locate.Locator{UID: list.NextUID}, action.Press{}, action.Options{})
	r.Clicked, r.Navigated, r.Effects = true, env.Page.Info().URL != r.URL, page.Report(env, outcome)
	return err
}
