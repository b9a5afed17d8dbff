package config

import (
	"maps"
	"strconv"
)

// narrows reports whether a setting, at that value, takes something away from what skiff may do.
func (v Values) narrows(name string) bool {
	on, _ := strconv.ParseBool(v[name])
	switch name {
	case "read-only", "force-cdp", "require-profile", "action-pacing":
		return on
	case "allow-evaluate", "allow-cdp", "allow-all-cookies", "allow-clipboard", "allow-suite-commands", "trust-workspace", "kill-chrome":
		return !on // it may overrule a config file
	case "tools", "allow-origins", "block-origins", "evaluate-origins", "proxy", "action-min-ms", "action-max-ms":
		return v[name] != "" && v[name] != "[]"
	case "browser-args":
		return reroutes(v[name])
	case "cdp-endpoint", "cdp-port":
		return v.narrows("force-cdp") // which would otherwise attach to another browser
	}
	return false
}

// Limits returns those of the values that narrow what skiff may do.
func (v Values) Limits() Values {
	limits := maps.Clone(v)
	maps.DeleteFunc(limits, func(name, _ string) bool { return !v.narrows(name) })
	return limits
}

// Without returns v less the settings that other has.
func (v Values) Without(other Values) Values {
	rest := maps.Clone(v)
	for name := range other {
		delete(rest, name)
	}
	return rest
}

// Variables returns the values as an environment holds them.
func (v Values) Variables() []string {
	var variables []string
	for _, s := range defaults().settings() {
		if value, ok := v[s.name]; ok {
			variables = append(variables, s.variable+"="+value)
		}
	}
	return variables
}

// Passing returns the settings that another command may well lack, though no flag gave them:
// those of a variable, or of a file other than the home folder's.
func (c *Config) Passing() Values { return c.Given().Without(c.Flagged()).Without(c.only(c.standing)) }
