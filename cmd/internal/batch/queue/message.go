package queue

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/skiff/skiff/cdpx/fault"
	"github.com/skiff/skiff/cmd/internal/batch/runner"
)

// version is the format of jobs and results. Every format keeps "skiff", "id"
// and "url", so that a worker can answer a job that it cannot do.
const version = 1

const sameVersion = "Run the same version of skiff on every machine."

type jobMessage struct {
	Version int    `json:"skiff"`
	ID      string `json:"id"`
	runner.Job
}

type resultMessage struct {
	Version int             `json:"skiff"`
	ID      string          `json:"id"`
	Record  json.RawMessage `json:"record,omitempty"`
	Object  string          `json:"object,omitempty"` // holds a record too large for a message
	Size    int             `json:"size,omitempty"`   // of that object
}

// digest makes text fit for an id or a key.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

func checkVersion(found int) error {
	if found != version {
		return fault.New(fault.Unsupported, "a queue message has format %d, and its reader knows format %d", found, version).
			Then(sameVersion)
	}
	return nil
}
