package tabs

import (
	"context"
	"slices"
	"time"

	"github.com/skiff/skiff/browser"
	"github.com/skiff/skiff/browser/launch"
	"github.com/skiff/skiff/browser/storage"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/flow/notebook"
)

// stateLimit leaves time for a page load at each of very many origins.
const stateLimit = 5 * time.Minute

type exportArgs struct {
	Path        *security.Writable `json:"path" alias:"filePath"`
	IncludeData bool               `json:"includeData"`
}

type exportResult struct {
	Status   string           `json:"status"`
	Path     *string          `json:"path"`
	Cookies  int              `json:"cookies"`
	Origins  int              `json:"origins"`
	Passkeys int              `json:"passkeys,omitzero"`
	Omitted  []fault.Omission `json:"omitted,omitempty"`
	State    *storage.State   `json:"storageState,omitempty"`
}

var exportState = call.Tool[exportArgs, exportResult]{
	Name:     "browser.export_storage_state",
	Summary:  "Save cookies and site storage, to stay signed in.",
	Effect:   call.Reads,
	Example:  `{"path":"output/session.json"}`,
	Deadline: func(exportArgs) time.Duration { return stateLimit },
	Run: func(ctx context.Context, env *call.Env, a exportArgs) (exportResult, error) {
		export, err := env.Browser.Export(ctx)
		if err != nil {
			return exportResult{}, err
		}
		warnIfLimited(env, export.Limited)
		result := exportResult{
			Status: "storage-exported", Cookies: len(export.State.Cookies), Origins: len(export.State.Origins),
			Passkeys: len(export.State.Passkeys), Omitted: export.Omitted,
		}
		if a.IncludeData {
			result.State = &storage.State{Cookies: export.State.Cookies, Origins: export.State.Origins} // a passkey goes only to the file
		}
		if a.Path == nil {
			if !a.IncludeData {
				env.Warn("Nothing was saved. Pass a path, such as output/session.json.")
			}
			return result, nil
		}
		result.Path = new(a.Path.Path())
		return result, writeState(*a.Path, export.State)
	},
}

func writeState(path security.Writable, state storage.State) error {
	file, err := state.Encode()
	if err != nil {
		return err
	}
	if len(file) > storage.MaxBytes || len(state.Origins) > storage.MaxOrigins {
		return fault.New(fault.Unsupported, "the session is over %d MiB or %d origins, so it could not be imported again",
			storage.MaxBytes>>20, storage.MaxOrigins).
			Then("Call browser_launch with a userDataDir to keep a session this large.")
	}
	return path.WriteFile(file, security.Secret)
}

// warnOfOmitted is for a tool whose result has no omitted list.
func warnOfOmitted(env *call.Env, omitted []fault.Omission) {
	for _, omission := range omitted {
		env.Warn("The session lacks %s. %s", omission.What, omission.Next)
	}
}

type importArgs struct {
	Path          security.Readable `json:"path" alias:"filePath" arg:"required"`
	ClosePrevious bool              `json:"closePreviousContext"`
}

type importResult struct {
	Status         string  `json:"status"`
	Mode           string  `json:"mode"`
	Path           string  `json:"path"`
	Pages          int     `json:"pages"`
	ActivePageID   int     `json:"activePageId"`
	ClosedPrevious bool    `json:"closedPrevious"`
	Warning        *string `json:"warning"`
}

var importState = call.Tool[importArgs, importResult]{
	Name:     "browser.import_storage_state",
	Summary:  "Replace all tabs with a blank one in a saved session or cookie file.",
	Effect:   call.ChangesPage,
	Switches: true,
	Example:  `{"path":"output/session.json"}`,
	Deadline: func(importArgs) time.Duration { return stateLimit },
	Run: func(ctx context.Context, env *call.Env, a importArgs) (importResult, error) {
		state, err := readState(a.Path)
		if err != nil {
			return importResult{}, err
		}
		imported, err := env.Browser.Import(ctx, state, func(b *launch.Browser) bool {
			// Without a window, nobody could reach the old tabs again.
			return a.ClosePrevious || b.Options().Headless && !env.Settings.Compat
		})
		if err != nil {
			return importResult{}, err
		}
		warnOfLosses(env, state, imported)
		result := importResult{
			Status: "storage-imported", Mode: "new-context", Path: a.Path.Path(),
			Pages: 1, ActivePageID: imported.Tab.ID, ClosedPrevious: imported.ClosedPrevious,
		}
		if a.ClosePrevious && !imported.ClosedPrevious {
			result.Warning = new("The previous context stays open, as it does in a persistent or attached browser.")
		}
		return result, nil
	},
	Note: func(n notebook.Call, _ importArgs, _ importResult) {
		n.Restart("")
		n.Skip("browser_import_storage_state; give skiff test that file in STORAGE_STATE")
	},
}

func readState(path security.Readable) (storage.State, error) {
	data, err := path.ReadFile(storage.MaxBytes)
	if err != nil {
		return storage.State{}, err
	}
	return storage.Parse(plaintext.Decode(data))
}

// warnOfLosses names what the file holds and the browser now does not.
func warnOfLosses(env *call.Env, state storage.State, imported browser.Import) {
	warnOfOmitted(env, imported.Omitted)
	if len(imported.Dropped) > 0 {
		env.Warn("Of the cookies, %s: %s", describeDropped(imported.Dropped), whyDropped)
	}
	live := slices.DeleteFunc(slices.Clone(state.Cookies), func(c storage.Cookie) bool { return c.Expired(time.Now()) })
	if expired := len(state.Cookies) - len(live); expired > 0 {
		env.Warn("%d of %d cookies had expired, so a site may ask you to sign in again.", expired, len(state.Cookies))
	}
	if slices.ContainsFunc(state.Origins, func(o storage.Origin) bool { return len(o.OPFS) > 0 }) {
		env.Warn("The file's opfs member, which holds a site's private files, was not imported.")
	}
}
