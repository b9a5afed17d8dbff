package daemon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/config"
	"github.com/skiff/skiff/security"
	"github.com/skiff/skiff/security/plaintext"
)

const definitionVersion = 1

// definition is what a session's process is started with. A session made by Create keeps all
// of it for the next process. Any other keeps its limits, which must not lapse unnoticed.
type definition struct {
	Version int           `json:"version"`
	Dir     string        `json:"dir,omitempty"`
	Flags   config.Values `json:"flags"`
	// Variables are the limits that no flag gave. Unlike flags, they yield to the next command's own.
	Variables config.Values `json:"variables,omitempty"`
}

// isWhole tells the kept definition of a session made by Create from one that holds only limits.
func (d definition) isWhole() bool { return d.Dir != "" }

func (d definition) limits() config.Values { return d.Variables.With(d.Flags.Limits()) }

// kept returns what outlasts the session's process, which may be nothing.
func (p Process) kept() (definition, error) {
	data, err := os.ReadFile(p.path(definitionFile))
	if errors.Is(err, fs.ErrNotExist) {
		return definition{}, nil
	}
	var kept definition
	if err == nil {
		err = json.Unmarshal([]byte(plaintext.Decode(data)), &kept)
	}
	if err == nil && kept.Version != definitionVersion {
		err = fmt.Errorf("it is of version %d, not %d", kept.Version, definitionVersion)
	}
	if err != nil {
		return definition{}, fault.New(fault.InvalidArgument, "cannot read %s: %v", p.path(definitionFile), err).
			Then("Run skiff session close %s, and make the session again.", p.Name).Because(err)
	}
	return kept, nil
}

func (p Process) keep(d definition) error {
	if !d.isWhole() && len(d.limits()) == 0 {
		return os.RemoveAll(p.path(definitionFile))
	}
	d.Version = definitionVersion
	data, _ := json.Marshal(d) // strings always encode
	return security.WriteOwn(p.path(definitionFile), append(data, '\n'))
}

// startAndKeep starts the process of d, and keeps the limits of d along with the directory and flags of kept.
func (p Process) startAndKeep(ctx context.Context, d, kept definition) (*conn, error) {
	process, err := p.start(ctx, d)
	if err != nil {
		return nil, err
	}
	kept.Flags, kept.Variables = kept.Flags.With(d.Flags.Limits()), d.Variables
	if err := p.keep(kept); err != nil {
		process.close()
		return nil, err
	}
	return process, nil
}
