package store_test

import (
	"errors"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestUndoGoesBackStepByStep(t *testing.T) {
	t.Parallel()
	s, ids := storeOf(t, "1"), []string{""}
	for _, cause := range []string{"one", "two", "three"} {
		e, err := s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: note(cause), Base: ids[len(ids)-1]})
		storetest.Must(t, err)
		ids = append(ids, e.ID)
	}
	for i, want := range []string{"two", "one", ""} {
		_, err := s.Undo(t.Context(), key, ids[3-i], "")
		storetest.Must(t, err)
		if got := history(t, s, key).Note().Text(); got != want {
			t.Errorf("after %d steps the note is %q, want %q", i+1, got, want)
		}
	}
}

func TestARuleFileThatIsChangedBackTakesEffect(t *testing.T) {
	t.Parallel()
	s := storeOf(t)
	for _, text := range []string{"spring snapped", "drawer jammed", "spring snapped"} {
		storetest.Put(t, s, store.Report{Key: key, Title: "Stub", History: store.History{{Annotation: phrase(text)}}})
		if got := history(t, s, key).Rules()[0]; got.All[0].Text != text {
			t.Errorf("got %+v, want %q", got, text)
		}
	}
}

func TestContradictionsAreRefused(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1", "2")
	storetest.Teach(t, s, shop("2"), duplicateOf("1"))
	if _, err := s.Teach(t.Context(), store.EditRequest{Report: shop("2"), Annotation: store.Annotation{Link: &store.Link{Original: key}}}); !errors.Is(err, store.ErrConflict) {
		t.Errorf("a duplicate that is none: got %v", err)
	}
	if _, err := phrase("password=hunter2xyz rejected").Cleaned(); !errors.Is(err, store.ErrInvalid) {
		t.Errorf("a phrase that no redacted log has: got %v", err)
	}
}
