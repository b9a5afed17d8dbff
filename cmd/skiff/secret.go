package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/skiff/skiff/cmd/internal/app"
	"github.com/skiff/skiff/security/secrets"
)

const secretDetails = "A value is a line KEY=value in the workspace's .env, or in secrets.env in SKIFF_HOME.\n" +
	"This command never takes or prints one."

func secretBindCommand() command {
	var as string
	return command{
		name: "secret bind", usage: "KEY ORIGIN...", least: 2, most: many, settings: true,
		summary: "let these origins have a key of your .env", details: secretDetails,
		flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&as, "as", "", "`USE` other than text for a field: basic (user:password, for HTTP authentication), "+
				"header:NAME (sent with each request) or totp (the seed of one-time codes)")
		},
		run: func(_ context.Context, in invocation) error {
			use, err := secrets.ParseUse(as)
			if err != nil {
				return err
			}
			return editBinding(in, func(b secrets.Bindings, key string, origins []string) error { return b.Bind(key, origins, use) })
		},
	}
}

func secretUnbindCommand() command {
	return command{
		name: "secret unbind", usage: "KEY [ORIGIN...]", least: 1, most: many, settings: true,
		summary: "take back these origins, or all",
		run:     func(_ context.Context, in invocation) error { return editBinding(in, secrets.Bindings.Unbind) },
	}
}

func secretListCommand() command {
	return command{
		name: "secret list", summary: "show the bound keys, and where their values are", details: secretDetails,
		settings: true, run: listBindings,
	}
}

func editBinding(in invocation, edit func(b secrets.Bindings, key string, origins []string) error) error {
	key, origins := in.operands[0], in.operands[1:]
	bindings, err := secrets.EditBindings(app.SecretFiles(in.config).Bindings, func(b secrets.Bindings) error { return edit(b, key, origins) })
	if err != nil {
		return err
	}
	return printBindings(in, bindings, key)
}

func listBindings(_ context.Context, in invocation) error {
	bindings, err := secrets.ReadBindings(app.SecretFiles(in.config).Bindings)
	if err != nil {
		return err
	}
	if len(bindings) == 0 {
		_, err := fmt.Fprintln(in.stdout, "No secret is bound. Run skiff secret bind KEY ORIGIN.")
		return err
	}
	return printBindings(in, bindings, slices.Sorted(maps.Keys(bindings))...)
}

func printBindings(in invocation, bindings secrets.Bindings, keys ...string) error {
	_, vault, err := app.OpenVault(in.config)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if _, err := fmt.Fprintln(in.stdout, describeBinding(vault, key, bindings[key])); err != nil {
			return err
		}
	}
	return nil
}

func describeBinding(vault *secrets.Vault, key string, binding secrets.Binding) string {
	if len(binding.Origins) == 0 {
		return key + " is no longer bound."
	}
	bound := key + " " + describeUse(binding.Use) + " " + strings.Join(binding.Origins, ", ")
	secret, err := vault.Lookup(key, "")
	if err != nil {
		return bound + "\n  but " + err.Error()
	}
	return bound + "\n  its value is in " + secret.Source
}

func describeUse(use secrets.Use) string {
	switch use {
	case secrets.AsText:
		return "may be entered on"
	case secrets.AsBasic:
		return "answers the HTTP authentication of"
	case secrets.AsTOTP:
		return "makes one-time codes for"
	}
	return "is sent as the header " + use.Header() + " to"
}
