package login

import (
	"context"
	"time"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/secrets"
	"github.com/skiff/skiff/tools/call"
	"github.com/skiff/skiff/tools/sessions"
)

// Tools is a family of tools.
var Tools = call.NewFamily("Saved sign-ins", sessionLogin, sessionStatus)

// For returns the service of the client that is made of c.
func For(c call.Config) Service {
	return Service{Browser: c.Browser, Pool: c.Pool, Store: sessions.Store{Dir: c.Settings.Sessions, Policy: c.Policy}}
}

type loginArgs struct {
	Name      string   `json:"name" arg:"required"`
	URL       call.URL `json:"url" arg:"required" desc:"Best a page that needs the sign-in"`
	CredKeys  []string `json:"credKeys" desc:".env keys: the account's, then the password's, and any bound as totp"`
	EnvFile   string   `json:"envFile" desc:"In the workspace; read in place of .env"`
	Headed    *bool    `json:"headed" desc:"Let the user finish in a window (2FA, SSO). The default without credKeys"`
	TimeoutMs int      `json:"timeoutMs" default:"50000" clamp:"1000,1800000" desc:"How long to wait for the user; the same call waits on"`
}

type loginResult struct {
	Status   string `json:"status"`
	Session  string `json:"session"`
	CheckURL string `json:"checkUrl"`
}

var sessionLogin = call.Tool[loginArgs, loginResult]{
	Name:     "session.login",
	Summary:  "Sign in to a site, with stored credentials or by the user, and save that as a session for browser_launch and web_fetch.",
	Effect:   call.ChangesPage,
	Toolsets: []string{"auth"},
	Example:  `{"name":"shop","url":"https://shop.example/account","credKeys":["SHOP_USER","SHOP_PASSWORD"]}`,
	Deadline: func(a loginArgs) time.Duration { return call.Milliseconds(a.TimeoutMs) + time.Minute },
	Run: func(ctx context.Context, env *call.Env, a loginArgs) (loginResult, error) {
		request, err := a.request(env)
		if err != nil {
			return loginResult{}, err
		}
		progress := func(message string) { env.Progress(call.Progress{Message: message}) }
		session, err := call.Kept(env, NewPending).Login(ctx, For(env.Parts()), request, call.Milliseconds(a.TimeoutMs), progress)
		return loginResult{"saved", session.Name, session.Login.CheckURL}, err
	},
}

func (a loginArgs) request(env *call.Env) (Request, error) {
	request := Request{Name: a.Name, URL: string(a.URL), Keys: append([]string{a.EnvFile}, a.CredKeys...), Headed: len(a.CredKeys) == 0}
	if a.Headed != nil {
		request.Headed = *a.Headed
	}
	miscounted := fault.New(fault.InvalidArgument, "credKeys has %d keys", len(a.CredKeys)).
		Then("Pass the account's key and the password's, the password's alone, or none and headed:true. Add one bound as totp for a code.")
	if len(a.CredKeys) > 3 || len(a.CredKeys) == 0 && !request.Headed {
		return request, miscounted
	}
	for _, key := range a.CredKeys {
		secret, err := env.Secret(key, a.EnvFile)
		switch {
		case err != nil:
			return request, err
		case secret.Use == secrets.AsTOTP:
			request.Code = secret
		case request.Account != nil:
			return request, miscounted
		default:
			request.Account, request.Password = request.Password, secret
		}
	}
	return request, nil
}

type statusArgs struct {
	Name string `json:"name"`
}

type statusResult struct {
	*sessionState
	Sessions *[]sessionState `json:"sessions,omitempty"`
}

type sessionState struct {
	Name     string `json:"name"`
	Exists   bool   `json:"exists"`
	Age      string `json:"age,omitempty"`
	CheckURL string `json:"checkUrl,omitempty"`
	Works    *bool  `json:"works,omitempty"` // absent if it was not checked, or cannot be told
	Reason   string `json:"reason,omitempty"`
	Next     string `json:"next,omitempty"`
}

var sessionStatus = call.Tool[statusArgs, statusResult]{
	Name:     "session.status",
	Summary:  "Tell whether a saved session exists, its age, and whether it still works. Without a name, list all unchecked.",
	Effect:   call.Reads,
	Toolsets: []string{"auth"},
	Example:  `{"name":"shop"}`,
	Run: func(ctx context.Context, env *call.Env, a statusArgs) (statusResult, error) {
		service := For(env.Parts())
		if a.Name == "" {
			names, err := service.Store.Names()
			all := make([]sessionState, len(names))
			for i, name := range names {
				all[i], _ = describeSession(service.Store, name)
			}
			return statusResult{Sessions: &all}, err
		}
		if err := sessions.CheckName(a.Name); err != nil {
			return statusResult{}, err
		}
		state, session := describeSession(service.Store, a.Name)
		if session == nil {
			return statusResult{sessionState: &state}, nil
		}
		switch doubt, expired := service.Check(ctx, *session); {
		case expired != nil:
			state.Works, state.Reason, state.Next = new(false), expired.Message, expired.Next
		case doubt != "":
			state.Reason = "whether it works cannot be told: " + doubt
		default:
			state.Works = new(true)
		}
		return statusResult{sessionState: &state}, nil
	},
}

// describeSession tells what the file alone shows. The session is nil if it cannot be used.
func describeSession(store sessions.Store, name string) (sessionState, *sessions.Saved) {
	session, err := store.Load(name)
	if err != nil {
		failure := fault.From(err)
		return sessionState{
			Name: name, Exists: failure.Code != fault.NotFound, Works: new(false), Reason: failure.Message, Next: failure.Next,
		}, nil
	}
	age := store.Age(session).Round(time.Second).String()
	return sessionState{Name: name, Exists: true, CheckURL: session.Login.CheckURL, Age: age}, &session
}
