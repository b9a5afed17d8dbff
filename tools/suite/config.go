// Package suite runs flows as a suite: in the product's test mode, with a check
// of each page's integrity. It also holds the files that start one.
package suite

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/tools/flow/flowfile"
)

const (
	// ConfigName is the file that makes a folder a suite.
	ConfigName = "skiff-suite.yaml"
	// Version is the format of that file.
	Version = 1

	maxConfigBytes = 64 << 10
	longestWaitMs  = 1_800_000
	usualCommandMs = 120_000
	usualSettleMs  = 10_000
)

// Config is a suite's file.
type Config struct {
	Version   int       `yaml:"version"`
	BaseURL   string    `yaml:"baseUrl"` // replaces each flow's own
	TestMode  TestMode  `yaml:"testMode"`
	Integrity Integrity `yaml:"integrity"`
}

// TestMode holds the shell commands that make the product safe to test. It has all three or none.
type TestMode struct {
	Up        string `yaml:"up"`
	Check     string `yaml:"check"` // succeeds only while test mode is on
	Down      string `yaml:"down"`
	TimeoutMs int    `yaml:"timeoutMs"` // of each command
	SettleMs  int    `yaml:"settleMs"`  // how long Check is repeated
}

// Integrity holds the exceptions to the gate, which has no switch.
type Integrity struct {
	Allow []Allowance `yaml:"allow"`
}

// Allowance lets through the findings that hold Text, in documents whose address holds URL.
type Allowance struct {
	Text string `yaml:"text" json:"text"`
	URL  string `yaml:"url" json:"url"`
}

// HasCommands reports whether the suite switches a test mode.
func (m TestMode) HasCommands() bool { return m.Up+m.Check+m.Down != "" }

// parseConfig reads the file at path, of which data is the content.
func parseConfig(path string, data []byte) (Config, error) {
	config, err := decodeConfig(data)
	if err != nil {
		return Config{}, fault.New(fault.InvalidArgument, "%s: %.500s", path, err).
			Then("Correct the file. suite_scaffold writes one that shows every key.").Because(err)
	}
	return config, nil
}

func decodeConfig(data []byte) (c Config, err error) {
	if len(data) > maxConfigBytes {
		return c, fmt.Errorf("the file is over %d KiB", maxConfigBytes>>10)
	}
	source := flowfile.NewSource(data)
	if err := source.Check(); err != nil {
		return c, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(source.Text))
	decoder.KnownFields(true)
	err = decoder.Decode(&c)
	mismatch, isMismatch := errors.AsType[*yaml.TypeError](err)
	switch {
	case c.Version != 0 && c.Version != Version: // first, since it explains any other fault
		return c, fmt.Errorf("the version is %d, and this skiff reads version %d", c.Version, Version)
	case isMismatch:
		problem, _, _ := strings.Cut(mismatch.Errors[0], " in type ")
		return c, errors.New(strings.Replace(problem, " not found", " is unknown", 1))
	case err != nil && !errors.Is(err, io.EOF):
		return c, err
	}
	var second any
	if err := decoder.Decode(&second); second != nil || err != nil && !errors.Is(err, io.EOF) {
		return c, errors.New("the file holds a second document")
	}
	return c, c.validate()
}

func (c Config) validate() error {
	m := c.TestMode
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	switch {
	case c.Version == 0:
		return fmt.Errorf("it needs the line \"version: %d\"", Version)
	case c.BaseURL != "" && !flowfile.IsBase(c.BaseURL):
		return errors.New("baseUrl must be an address such as http://localhost:3000")
	case m.HasCommands() && (blank(m.Up) || blank(m.Check) || blank(m.Down)):
		return errors.New("testMode needs all of up, check and down, or none")
	case min(m.TimeoutMs, m.SettleMs) < 0 || max(m.TimeoutMs, m.SettleMs) > longestWaitMs:
		return fmt.Errorf("timeoutMs and settleMs must be from 1 to %d", longestWaitMs)
	}
	for i, allowance := range c.Integrity.Allow {
		if blank(allowance.Text) {
			return fmt.Errorf("entry %d of integrity.allow needs a text", i+1)
		}
	}
	return nil
}
