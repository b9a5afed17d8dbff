package queue

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

func TestStoredMessagesStillRead(t *testing.T) {
	fixture, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	lines := bytes.Split(fixture, []byte("\n"))
	for i, message := range []any{&jobMessage{}, &resultMessage{}, &resultMessage{}, &jobMessage{}, &resultMessage{}} {
		if err := json.Unmarshal(lines[i], message); err != nil {
			t.Fatal(err)
		}
		if again, _ := json.Marshal(message); !bytes.Equal(again, lines[i]) {
			t.Errorf("%s came back as %s", lines[i], again)
		}
	}
}
