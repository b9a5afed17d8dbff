package call

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/skiff/skiff/budget"
	"github.com/skiff/skiff/cdpx"
	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/security/secrets"
)

// Secret returns a key's secret. envFile, if set, is read in place of the workspace's .env.
func (e *Env) Secret(key, envFile string) (secrets.Secret, error) {
	return e.client.secrets.Lookup(key, envFile)
}

// Mask hides the secrets in text. Every reply is masked anyway, but a tool that
// pages text from outside a page calls this first, or a cut could split a value.
func (e *Env) Mask(text string) string { return e.mask().Text(text) }

// ReturnsData declares that the call's result is text for the caller to keep, such as a file's or a page's
// records. A word in it that merely equals a weak secret then stays. The tool reads pages under the context returned.
func (e *Env) ReturnsData(ctx context.Context) context.Context {
	e.add(func(out *output) { out.data = true })
	return e.client.maskingWith(ctx, (*secrets.Mask).ForData)
}

func (e *Env) mask() *secrets.Mask {
	if e.output().data {
		return e.client.mask().ForData()
	}
	return e.client.mask()
}

// Masked returns text without the client's secrets.
func (c *Client) Masked(text string) string { return c.mask().Text(text) }

// MaskedData is Masked for text that is kept, as after ReturnsData.
func (c *Client) MaskedData(text string) string { return c.mask().ForData().Text(text) }

// mask hides the bound secrets and the typed ones. It is nil while there are none.
func (c *Client) mask() *secrets.Mask { return c.secrets.Mask().And(c.config.Browser.Typed().Mask()) }

// masking has pages mask their text as they read it.
func (c *Client) masking(ctx context.Context) context.Context {
	return c.maskingWith(ctx, func(mask *secrets.Mask) *secrets.Mask { return mask })
}

// maskingWith looks up the typed secrets at each reading, since the call itself may type one.
func (c *Client) maskingWith(ctx context.Context, adapt func(*secrets.Mask) *secrets.Mask) context.Context {
	bound := c.secrets.Mask()
	return cdpx.Masking(ctx, func() (cdpx.Mask, bool) {
		mask := adapt(bound.And(c.config.Browser.Typed().Mask()))
		return mask, mask != nil
	})
}

// learnAddress masks the password in a call's url from now on, even if the call is refused.
func (c *Client) learnAddress(args []byte) {
	var given struct {
		URL string `json:"url"`
	}
	if bytes.IndexByte(args, '@') >= 0 && json.Unmarshal(args, &given) == nil {
		c.config.Browser.Typed().LearnAddress(given.URL)
	}
}

func (c *Client) maskedProgress(send func(Progress)) func(Progress) {
	return func(progress Progress) {
		progress.Message = c.Masked(progress.Message)
		send(progress)
	}
}

// maskReply hides the secrets in all but skiff's own counters and codes, and returns the masked failure.
func maskReply(mask *secrets.Mask, reply *budget.Reply, failure *fault.Error) *fault.Error {
	if mask == nil {
		return failure
	}
	for i, field := range reply.Fields {
		switch field.Name {
		case "requestId", "timestamp", "domVersion", "error":
		default:
			reply.Fields[i].Value = mask.JSON(field.Value)
		}
	}
	reply.Text = mask.Text(reply.Text)
	if failure != nil {
		failure = &fault.Error{Code: failure.Code, Message: mask.Text(failure.Message), Next: mask.Text(failure.Next), Cause: failure.Cause}
		reply.Fields.Set("error", failure)
	}
	return failure
}
