package store_test

import (
	"errors"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestSuccessor(t *testing.T) {
	t.Parallel()
	// found is an analysis of a text that has one failure on a line.
	found := func(num store.Num, text, signature string, line int) store.Analysis {
		failure := store.Failure{Signature: signature, Line: line, FirstLine: line, LastLine: line}
		return store.Analysis{Num: num, Digest: []byte(text), Profile: []byte{0}, Failures: []store.Failure{failure}}
	}
	for _, c := range []struct {
		name     string
		later    []store.Analysis
		want     string
		deadEnd  bool
		reported bool
	}{
		{"unchanged", []store.Analysis{found(1, "text", "a", 1)}, "a", false, true},
		{"a new extractor", []store.Analysis{found(1, "text", "b", 1)}, "b", false, false},
		{"two new extractors", []store.Analysis{found(1, "text", "b", 1), found(1, "text", "c", 1)}, "c", false, false},
		{"a downgrade", []store.Analysis{found(1, "text", "b", 1), found(1, "text", "a", 1)}, "a", false, true},
		{"another report has it", []store.Analysis{found(1, "text", "b", 1), found(2, "other", "a", 1)}, "a", false, true},
		{"the text was edited", []store.Analysis{found(1, "edited", "b", 1)}, "a", true, false},
		{"its lines are no failure now", []store.Analysis{found(1, "text", "b", 9)}, "a", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := storeOf(t, "1", "2")
			for _, a := range append([]store.Analysis{found(1, "text", "a", 1)}, c.later...) {
				storetest.Must(t, s.SaveAnalyses(t.Context(), []store.Analysis{a}))
			}
			got, last, err := s.Successor(t.Context(), "a")
			if err != nil || got != c.want || (last != nil && *last == key) != c.deadEnd {
				t.Errorf("got %q, %v, %v", got, last, err)
			}
			if g, err := s.Signature(t.Context(), "a"); errors.Is(err, store.ErrNotFound) == c.reported || (err == nil && g.Reports != 1) {
				t.Errorf("the first signature is %+v, %v", g, err)
			}
		})
	}
}
