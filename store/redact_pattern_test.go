package store_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestAPatternFromAnotherProcessChangesNoID(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s, other := storetest.Open(t, dir), storetest.Open(t, dir)
	text := store.Report{Body: "The till refused quincejelly"}
	storetest.Put(t, s, text, store.Report{Key: store.Key{Tracker: "shop", ID: "quincejelly"}, Title: "Named after it"})
	before := storetest.All(t, s)[0]

	_, err := other.AddSecretPattern(t.Context(), "quincejelly")
	storetest.Must(t, err)
	for _, want := range []int{1, 0} {
		if done, err := s.RedactAgain(t.Context()); err != nil || done.Reports != want || len(done.Named) != 1 {
			t.Errorf("got %+v, %v, want %d redacted and one named", done, err, want)
		}
	}
	results, err := s.Put(t.Context(), storetest.Batch(text))
	storetest.Must(t, err)
	after := storetest.All(t, s)[0]
	if results[0].Effect != store.Unchanged || after.Key != before.Key || strings.Contains(after.Title+after.Body, "quince") {
		t.Errorf("%s became %+v, and importing it again gave %+v", before.Key, after, results[0])
	}
}

func TestARuleThatLooksForASecretIsWithdrawnAndRefused(t *testing.T) {
	t.Parallel()
	s, key := storetest.Open(t, t.TempDir()), store.Key{Tracker: "shop", ID: "7"}
	storetest.Put(t, s, store.Report{Key: key, Title: "Till jams"})
	rule := store.Annotation{Rule: &store.Rule{ID: "r", All: []store.Pattern{{Text: "quincejelly"}}}}
	storetest.Teach(t, s, key, rule)
	_, err := s.AddSecretPattern(t.Context(), `quince\w+`)
	storetest.Must(t, err)

	done, err := s.RedactAgain(t.Context())
	storetest.Must(t, err)
	if h, err := s.History(t.Context(), key); err != nil || done.Rules != 1 || len(h.Rules()) != 0 {
		t.Errorf("got %+v and the history %+v, %v", done, h, err)
	}
	if _, err := s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: rule}); !errors.Is(err, store.ErrInvalid) {
		t.Errorf("teaching it again gave %v", err)
	}
}
