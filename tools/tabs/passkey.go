package tabs

import (
	"context"

	"github.com/skiff/skiff/tools/call"
)

type passkeyArgs struct {
	Enable bool `json:"enable" default:"true"`
}

type passkeyResult struct {
	Status string   `json:"status"`
	Sites  []string `json:"passkeysFor,omitempty"`
}

var passkey = call.Tool[passkeyArgs, passkeyResult]{
	Name:     "browser.passkey",
	Summary:  "Give this context a virtual authenticator, so that its pages can make and use passkeys. Exported storage state keeps them.",
	Effect:   call.ChangesPage,
	Switches: true,
	Toolsets: []string{"auth"},
	Example:  `{"enable":true}`,
	Run: func(ctx context.Context, env *call.Env, a passkeyArgs) (passkeyResult, error) {
		sites, err := env.Browser.UsePasskeys(ctx, a.Enable)
		if a.Enable {
			return passkeyResult{"enabled", sites}, err
		}
		return passkeyResult{"disabled", sites}, err
	},
}
