package main

import (
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

func TestTerminalSaysWhoseOutcomeAndNoteItGives(t *testing.T) {
	t.Parallel()
	other := answer.Reference{Key: store.Key{Tracker: "shop", ID: "7"}}
	m := answer.Match{Verdict: rank.Known, Confidence: 1, Finding: answer.Finding{Outcome: store.Outcome{Summary: "Fixed in 2.8"}, Note: &store.Note{Cause: "Skew"}, Credits: answer.Credits{
		OutcomeFrom: &other, OwnOutcome: &store.Outcome{Summary: "Still open"}, NoteFrom: []answer.NoteSource{{Reference: other, Fields: []string{"cause"}}},
	}}}
	var out terminal
	out.matches([]answer.Match{m, m})
	for _, phrase := range []string{"The cause is from a note on", "bug: shop/7. This report alone says: Still open.", "[Fixed in 2.8, from shop/7]"} {
		if !strings.Contains(out.out.String(), phrase) {
			t.Errorf("want %q in:\n%s", phrase, &out.out)
		}
	}
}

func TestTerminalLeadsOnlyWithAKnownOutcome(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		verdict    rank.Verdict
		confidence float64
		opening    string
	}{{rank.Known, 0.7, "Fixed in 2.8"}, {rank.Similar, 0.4, "The closest report is only similar"}, {rank.Similar, 0.09, "Unlikely candidates"}} {
		var out terminal
		out.matches([]answer.Match{{Verdict: c.verdict, Confidence: c.confidence, Finding: answer.Finding{Outcome: store.Outcome{Summary: "Fixed in 2.8"}}}})
		if !strings.HasPrefix(strings.TrimSpace(out.out.String()), c.opening) {
			t.Errorf("at %v, want %q first in:\n%s", c.confidence, c.opening, &out.out)
		}
	}
}
