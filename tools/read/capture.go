package read

import (
	"context"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/tools/call"
)

// Capture is a family of tools.
var Capture = call.NewFamily("Reply size", setCaptureProfile, getCaptureProfile)

type captureResult[D any] struct {
	Status    string           `json:"status,omitempty"`
	Profile   budget.Profile   `json:"profile"`
	Available []budget.Profile `json:"availableProfiles"`
	Ceiling   int              `json:"responseBudgetBytes"`
	Defaults  D                `json:"defaults"`
}

type setCaptureArgs struct {
	Profile budget.Profile `json:"profile" arg:"required" enum:"light,balanced,full"`
	Ceiling int            `json:"responseBudgetBytes" clamp:"32768,2000000"`
}

var setCaptureProfile = call.Tool[setCaptureArgs, captureResult[budget.Defaults]]{
	Name:    "browser.set_capture_profile",
	Summary: "Set default reply sizes.",
	Effect:  call.Steers,
	Example: `{"profile":"balanced"}`,
	Run: func(_ context.Context, env *call.Env, a setCaptureArgs) (captureResult[budget.Defaults], error) {
		env.SetCapture(call.Capture{Profile: a.Profile, Ceiling: a.Ceiling})
		return captureResult[budget.Defaults]{
			Status: "capture-profile-set", Profile: a.Profile, Available: budget.Profiles(),
			Ceiling: env.Capture().Ceiling, Defaults: a.Profile.Defaults(budget.Low),
		}, nil
	},
}

type bothLevels struct {
	Low  any `json:"low"`
	High any `json:"high"`
}

type defaultsByLevel struct {
	Snapshot       bothLevels `json:"snapshot"`
	List           bothLevels `json:"list"`
	QueryDOM       bothLevels `json:"queryDom"`
	TakeSnapshot   bothLevels `json:"takeSnapshot"`
	VisualSnapshot bothLevels `json:"visualSnapshot"`
}

var getCaptureProfile = call.Tool[struct{}, captureResult[defaultsByLevel]]{
	Name:    "browser.get_capture_profile",
	Summary: "Show default reply sizes.",
	Effect:  call.Reads,
	Example: `{}`,
	Run: func(_ context.Context, env *call.Env, _ struct{}) (captureResult[defaultsByLevel], error) {
		capture := env.Capture()
		low, high := capture.Profile.Defaults(budget.Low), capture.Profile.Defaults(budget.High)
		return captureResult[defaultsByLevel]{
			Profile: capture.Profile, Available: budget.Profiles(), Ceiling: capture.Ceiling,
			Defaults: defaultsByLevel{
				Snapshot:       bothLevels{low.Snapshot, high.Snapshot},
				List:           bothLevels{low.List, high.List},
				QueryDOM:       bothLevels{low.QueryDOM, high.QueryDOM},
				TakeSnapshot:   bothLevels{low.TakeSnapshot, high.TakeSnapshot},
				VisualSnapshot: bothLevels{low.VisualSnapshot, high.VisualSnapshot},
			},
		}, nil
	},
}
