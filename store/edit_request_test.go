package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func shop(id string) store.Key { return store.Key{Tracker: "shop", ID: id} }

// storeOf returns a store with a report of the shop for each id.
func storeOf(t *testing.T, ids ...string) *store.Store {
	t.Helper()
	s := storetest.Open(t, t.TempDir())
	for _, id := range ids {
		storetest.Put(t, s, store.Report{Key: shop(id), Title: "Bug " + id})
	}
	return s
}

func note(cause string) store.Annotation { return store.Annotation{Note: &store.Note{Cause: cause}} }

func duplicateOf(id string) store.Annotation {
	return store.Annotation{Link: &store.Link{Original: shop(id), Duplicate: true}}
}

func phrase(text string) store.Annotation {
	return store.Annotation{Rule: &store.Rule{ID: "r", All: []store.Pattern{{Text: text}}}}
}

func history(t *testing.T, s *store.Store, of store.Key) store.History {
	t.Helper()
	h, err := s.History(t.Context(), of)
	storetest.Must(t, err)
	return h
}

func TestTeachRedactsAndRecordsAnAnnotationOnce(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1")
	annotation := note("It logs in with password=pl4nted-s3cret")
	first, again := storetest.Teach(t, s, key, annotation), storetest.Teach(t, s, key, annotation)
	h := history(t, s, key)
	if len(h) != 1 || again.ID != first.ID || h[0].Author != "maintainer" || h[0].Time.IsZero() {
		t.Fatalf("the history is %+v", h)
	}
	if text := h.Note().Text(); !strings.HasPrefix(text, "It logs in") || strings.Contains(text, "pl4nted") {
		t.Errorf("the note is %q", text)
	}
}

func TestTeachRefuses(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1")
	storetest.Teach(t, s, key, phrase("till is jammed"))
	expression := func(text string) store.Annotation {
		return store.Annotation{Rule: &store.Rule{ID: "x", All: []store.Pattern{{Text: text, Regexp: true}}}}
	}
	for _, c := range []struct {
		name     string
		teaching store.EditRequest
		want     error
	}{
		{"no annotation", store.EditRequest{Report: key}, store.ErrInvalid},
		{"two annotations", store.EditRequest{Report: key, Annotation: store.Annotation{Note: note("a").Note, Rule: phrase("b").Rule}}, store.ErrInvalid},
		{"a blank note", store.EditRequest{Report: key, Annotation: note(" \n")}, store.ErrInvalid},
		{"a huge note", store.EditRequest{Report: key, Annotation: note(strings.Repeat("long ", 30_000))}, store.ErrInvalid},
		{"a phrase without a word", store.EditRequest{Report: key, Annotation: phrase("***")}, store.ErrInvalid},
		{"a broken expression", store.EditRequest{Report: key, Annotation: expression("(")}, store.ErrInvalid},
		{"an expression for every log", store.EditRequest{Report: key, Annotation: expression("a*")}, store.ErrInvalid},
		{"a correction of nothing", store.EditRequest{Report: key, Annotation: store.Annotation{Correction: &store.Correction{}}}, store.ErrInvalid},
		{"a link to itself", store.EditRequest{Report: key, Annotation: duplicateOf("1")}, store.ErrInvalid},
		{"a link to a missing report", store.EditRequest{Report: key, Annotation: duplicateOf("9")}, store.ErrNotFound},
		{"a missing report", store.EditRequest{Report: shop("9"), Annotation: note("a")}, store.ErrNotFound},
		{"removing what is not there", store.EditRequest{Report: key, Annotation: note(""), Remove: true}, store.ErrNotFound},
		{"removing no annotation", store.EditRequest{Report: key, Remove: true}, store.ErrInvalid},
		{"removing a hint of nothing", store.EditRequest{Report: key, Annotation: store.Annotation{Hint: &store.Hint{Kind: store.Noise}}, Remove: true}, store.ErrInvalid},
	} {
		if _, err := s.Teach(t.Context(), c.teaching); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
	if h := history(t, s, key); len(h) != 1 {
		t.Errorf("the refusals left %+v", h)
	}
}

func TestChangeNeedsTheLatestEditAsItsBase(t *testing.T) {
	t.Parallel()
	for name, annotation := range map[string]func(string) store.Annotation{"note": note, "rule": phrase, "original": duplicateOf} {
		t.Run(name, func(t *testing.T) {
			s := storeOf(t, "1", "2", "3", "4")
			first := storetest.Teach(t, s, key, annotation("2"))
			second, err := s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: annotation("3"), Base: first.ID})
			storetest.Must(t, err)
			for _, step := range []struct {
				base   string
				remove bool
				want   error
			}{
				{"", false, store.ErrConflict},
				{first.ID, false, store.ErrConflict},
				{first.ID, true, store.ErrConflict},
				{second.ID, true, nil},
				{second.ID, false, store.ErrConflict},
				{"", false, nil},
			} {
				_, err := s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: annotation("4"), Base: step.base, Remove: step.remove})
				if !errors.Is(err, step.want) {
					t.Errorf("%+v: got %v", step, err)
				}
			}
		})
	}
}

func TestOnlyOneOfSimultaneousEditsIsKept(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1")
	errs := make([]error, 6)
	var editors sync.WaitGroup
	for i := range errs {
		editors.Go(func() {
			_, errs[i] = s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: note(fmt.Sprint(i))})
		})
	}
	editors.Wait()
	h := history(t, s, key)
	for i, err := range errs {
		if won := h.Note().Text() == fmt.Sprint(i); len(h) != 1 || won == errors.Is(err, store.ErrConflict) {
			t.Errorf("editor %d got %v, and the history is %+v", i, err, h)
		}
	}
}

func TestUndoRestoresWhatStoodBefore(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1")
	undo := func(id, want string) string {
		t.Helper()
		e, err := s.Undo(t.Context(), key, id, "maintainer")
		storetest.Must(t, err)
		if got := history(t, s, key).Note().Text(); got != want || e.Undoes != id {
			t.Errorf("the note is %q after %+v, want %q", got, e, want)
		}
		return e.ID
	}
	first := storetest.Teach(t, s, key, note("ink"))
	restored := undo(undo(first.ID, ""), "ink")
	second, err := s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: note("paper"), Base: restored})
	storetest.Must(t, err)
	storetest.Teach(t, s, key, phrase("another subject"))
	undo(undo(second.ID, "ink"), "paper")

	for id, want := range map[string]error{first.ID: store.ErrConflict, "missing": store.ErrNotFound} {
		if _, err := s.Undo(t.Context(), key, id, ""); !errors.Is(err, want) {
			t.Errorf("undoing %s gave %v, want %v", id, err, want)
		}
	}
	if h := history(t, s, key); len(h) != 7 || len(h.Rules()) != 1 {
		t.Errorf("the history is %+v", h)
	}
}

func TestDuplicateCyclesAreRefused(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1", "2", "3")
	refused := func(_ *store.Edit, err error) {
		t.Helper()
		if !errors.Is(err, store.ErrConflict) || !strings.Contains(err.Error(), "cycle") {
			t.Errorf("got %v, want a cycle to be refused", err)
		}
	}
	byTracker := store.Analysis{Num: 3, Outcome: store.Outcome{DuplicateOf: "2"}, Profile: []byte{0}}
	storetest.Must(t, s.SaveAnalyses(t.Context(), []store.Analysis{byTracker}))
	link := storetest.Teach(t, s, shop("2"), duplicateOf("1"))
	refused(s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: duplicateOf("2")}))
	refused(s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: duplicateOf("3")}))

	undone, err := s.Undo(t.Context(), shop("2"), link.ID, "")
	storetest.Must(t, err)
	storetest.Teach(t, s, key, duplicateOf("3"))
	refused(s.Undo(t.Context(), shop("2"), undone.ID, ""))
}
