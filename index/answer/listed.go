package answer

import (
	"time"

	"github.com/seenit-kb/seenit/store"
)

// Listed is a report as a list shows it.
type Listed struct {
	Reference
	Project   string        `json:"project"`
	Component string        `json:"component"`
	Versions  []string      `json:"versions"`
	Created   time.Time     `json:"created,omitzero"`
	Outcome   store.Outcome `json:"outcome"`
	Note      *store.Note   `json:"note,omitempty"`
}

// List returns the reports as a list shows them, each with the note that noteOn gives.
func List(noteOn func(store.Num) *store.Note, briefs ...*store.Brief) ([]Listed, error) {
	all := make([]Listed, len(briefs))
	for i, b := range briefs {
		outcome, err := b.Outcome()
		if err != nil {
			return nil, err
		}
		all[i] = Listed{
			Reference: ReferTo(b), Project: b.Project, Component: b.Component, Versions: b.Versions,
			Created: b.Created, Outcome: outcome, Note: noteOn(b.Num),
		}
	}
	return all, nil
}
