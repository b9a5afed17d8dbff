package login

import (
	"context"

	"github.com/skiff/skiff/cdpx/action"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cdpx/form"
	"github.com/skiff/skiff/cdpx/locate"
	"github.com/skiff/skiff/cdpx/query"
)

// enterCredentials goes through a form of one step or two. It sends the password
// once and never again, since a site may lock the account.
func (a *attempt) enterCredentials(ctx context.Context) error {
	step, err := a.reachForm(ctx)
	if err != nil {
		return err
	}
	if step.Password.IsZero() {
		if _, err := a.send(ctx, step); err != nil {
			return err
		}
		step, _, err = a.await(ctx, stepLimit, func(step query.SignIn) (bool, error) {
			return !step.Code.IsZero() || !step.Password.IsZero(), nil
		})
		if err != nil {
			return err
		}
		if step.Password.IsZero() {
			return needsPerson("the site took the account name, but did not ask for a password")
		}
	}
	outcome, err := a.send(ctx, step)
	if err != nil || a.Headed {
		return err
	}
	patience := refusalGrace
	if outcome.Unsettled {
		patience = stepLimit
	}
	_, gone, err := a.await(ctx, patience, func(step query.SignIn) (bool, error) { return step.Password.IsZero(), nil })
	if err != nil || gone {
		return err
	}
	return fault.New(fault.Permission, "the site still asks for the password, so it did not accept the sign-in").
		Then("Do not repeat the call, which could lock the account. Ask the user to check the stored values, or to sign in with headed:true.")
}

// reachForm waits for the form, following a "Sign in" link if the page has only that.
func (a *attempt) reachForm(ctx context.Context) (query.SignIn, error) {
	followed := false
	step, reached, err := a.await(ctx, stepLimit, func(step query.SignIn) (bool, error) {
		if step.Asks() || followed || step.Button.IsZero() {
			return step.Asks(), nil
		}
		followed = true
		_, err := action.Click(ctx, a.reader, step.Button, action.Press{}, action.Options{})
		return false, inPrivateTab(err)
	})
	if err == nil && !reached {
		err = fault.New(fault.NotFound, "%s shows no sign-in form", a.URL).
			Then("Pass the address of the form, or headed:true so that the user can sign in.")
	}
	return step, err
}

// send fills the fields of one step and submits it.
func (a *attempt) send(ctx context.Context, step query.SignIn) (outcome action.Outcome, err error) {
	if !step.Account.IsZero() && a.Account == nil {
		return outcome, fault.New(fault.InvalidArgument, "the form asks for an account name too").
			Then("Pass two credKeys: the account's, then the password's.")
	}
	for _, field := range []struct {
		at     locate.Locator
		secret form.Secret
	}{{step.Account, a.Account}, {step.Password, a.Password}} {
		if field.at.IsZero() {
			continue
		}
		typing := form.Typing{Secret: field.secret}
		typing.Submit = step.Button.IsZero() && (step.Password.IsZero() || field.at == step.Password)
		if outcome, _, err = form.Fill(ctx, a.reader, field.at, typing, action.Options{}); err != nil {
			return outcome, inPrivateTab(err)
		}
	}
	if !step.Button.IsZero() {
		outcome, err = action.Click(ctx, a.reader, step.Button, action.Press{}, action.Options{})
	}
	return outcome, inPrivateTab(err)
}

// enterCode sends the current one-time code. Like the password, it is sent once.
func (a *attempt) enterCode(ctx context.Context, step query.SignIn) error {
	outcome, _, err := form.Fill(ctx, a.reader, step.Code, form.Typing{Secret: a.Code}, action.Options{})
	if err != nil {
		return inPrivateTab(err)
	}
	if outcome.Unsettled {
		return nil // the form is sending itself, as many do at the last digit
	}
	switch step, err = query.FindSignIn(ctx, a.reader); {
	case err != nil || step.Code.IsZero():
	case step.Button.IsZero():
		_, _, err = form.Fill(ctx, a.reader, step.Code, form.Typing{Secret: a.Code, Submit: true}, action.Options{})
	default:
		_, err = action.Click(ctx, a.reader, step.Button, action.Press{}, action.Options{})
	}
	return inPrivateTab(err)
}

// inPrivateTab replaces the next step of an action's error, which assumes that the caller can reach the tab.
func inPrivateTab(err error) error {
	if err == nil || fault.Is(err, fault.Permission) {
		return err
	}
	return fault.Prefixed("on the sign-in page, ", err).
		Then("Repeat the call with headed:true, or sign in with browser_fill and its secret argument.")
}
