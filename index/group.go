package index

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/redact"
)

// LogName names one of many logs: a file, or a suite or test that failed in it.
type LogName struct {
	File  string `json:"file"`
	Suite string `json:"suite,omitempty"`
	Test  string `json:"test,omitempty"`
}

// IsTest reports whether a test runner said that the log is of a failure.
func (n LogName) IsTest() bool { return n.Suite+n.Test != "" }

func (n LogName) String() string {
	if !n.IsTest() {
		return n.File
	}
	return strings.TrimSpace(n.Suite+" "+n.Test) + " (" + n.File + ")"
}

// Shown redacts a name, since a test's may hold its parameters, and bounds its length.
func (n LogName) Shown() LogName {
	show := func(s string) string { return fmt.Sprintf("%.500s", redact.Text(s)) }
	return LogName{show(n.File), show(n.Suite), show(n.Test)}
}

// Batch holds the answers to many logs, grouped. It keeps none of their text
// alive, and its lists are never nil.
type Batch struct {
	// Logs counts all of them, with or without a failure or an error, but not the files that were skipped.
	Logs int `json:"logs"`
	// Groups come most frequent first, and among equals, the new before the known.
	Groups    []Group       `json:"groups"`
	NoFailure []LogName     `json:"no_failure"`
	Errors    []LogError    `json:"errors"`
	Skipped   []SkippedFile `json:"skipped"`
	// Pending is the most changes that were not indexed for any answer.
	Pending int `json:"pending"`
	// Degraded is set if any answer was.
	Degraded bool `json:"degraded"`
}

// Group is the logs whose likeliest cause has one signature and one answer. A rule
// can tell two logs with one signature apart, and they are then in two groups.
type Group struct {
	Signature string       `json:"signature"`
	Summary   string       `json:"summary"`
	Verdict   rank.Verdict `json:"verdict"`
	// Match is the best report, without the evidence and advice that hold for one log only.
	Match *Match    `json:"match,omitempty"`
	Logs  []LogName `json:"logs"`
	// latest is the number in the batch of its last log. Of two equal groups, the one that was complete first leads.
	latest int
}

// LogError says why a log has no answer.
type LogError struct {
	LogName
	Cause string `json:"error"`
}

// grouping builds a Batch in time that is linear in its logs.
type grouping struct {
	batch Batch
	// places holds where each group is in the batch.
	places map[groupKey]int
}

// groupKey is what the logs of a group share. report is set only if they are known.
type groupKey struct {
	signature string
	verdict   rank.Verdict
	report    store.Key
}

func newGrouping() grouping {
	return grouping{Batch{Groups: []Group{}, NoFailure: []LogName{}, Errors: []LogError{}, Skipped: []SkippedFile{}}, map[groupKey]int{}}
}

// add lists a log under its likeliest cause, or with those that have none.
func (g *grouping) add(name LogName, reply Reply) {
	b, a := &g.batch, reply.Answer
	b.Logs++
	if a == nil {
		b.Errors = append(b.Errors, LogError{name.Shown(), reply.Error})
		return
	}
	b.Pending, b.Degraded = max(b.Pending, a.Pending), b.Degraded || a.Degraded
	if len(a.Failures) == 0 {
		b.NoFailure = append(b.NoFailure, name.Shown())
		return
	}
	cause := &a.Failures[0]
	key := groupKey{signature: cause.Signature, verdict: cause.Verdict}
	if cause.Verdict == rank.Known && len(cause.Matches) > 0 {
		key.report = cause.Matches[0].Key
	}
	i, ok := g.places[key]
	if !ok {
		i = len(b.Groups)
		g.places[key], b.Groups = i, append(b.Groups, groupOf(cause))
	}
	b.Groups[i].Logs, b.Groups[i].latest = append(b.Groups[i].Logs, name.Shown()), b.Logs
}

// finish puts the groups in order. Nothing can be added after it.
func (g *grouping) finish() *Batch {
	urgency := []rank.Verdict{rank.New, rank.Similar, rank.Known}
	slices.SortFunc(g.batch.Groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(len(b.Logs), len(a.Logs)),
			cmp.Compare(slices.Index(urgency, a.Verdict), slices.Index(urgency, b.Verdict)), cmp.Compare(a.latest, b.latest))
	})
	return &g.batch
}

func groupOf(f *Failure) Group {
	g := Group{Signature: f.Signature, Summary: strings.Clone(f.Summary), Verdict: f.Verdict}
	if len(f.Matches) > 0 {
		g.Match = new(f.Matches[0])
		g.Match.Evidence, g.Match.Advice = []Evidence{}, nil
	}
	return g
}

// OnlyFlakes reports whether the log has failures, and each is known as a flake.
func (a *Answer) OnlyFlakes() bool {
	return len(a.Failures) > 0 && a.Omitted == 0 && !slices.ContainsFunc(a.Failures, func(f Failure) bool {
		return len(f.Matches) == 0 || f.Matches[0].Verdict != rank.Known || f.Matches[0].Note == nil || !f.Matches[0].Note.Flake
	})
}
