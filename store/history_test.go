package store_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestImportAddsToAHistoryAndOverridesNothingLater(t *testing.T) {
	t.Parallel()
	s := storeOf(t, "1")
	storetest.Teach(t, s, key, note("by hand"))
	for _, step := range []struct {
		name    string
		history store.History
		effect  store.Effect
		edits   int
	}{
		{"a changed report", nil, store.Updated, 1},
		{"an undated edit", store.History{{Annotation: note("from a file")}}, store.Updated, 2},
		{"the same again", store.History{{Annotation: note("from a file")}}, store.Unchanged, 2},
		{"an earlier edit", store.History{{Annotation: note("old"), Time: march}}, store.Updated, 3},
		{"an edit of nothing", store.History{{Author: "maintainer"}}, store.Rejected, 3},
	} {
		result := put(t, s, store.Report{Key: key, Title: "Bug 1", Status: "CLOSED", History: step.history})
		if h := history(t, s, key); result.Effect != step.effect || len(h) != step.edits || h.Note().Text() != "by hand" {
			t.Errorf("%s: got %+v, with %d edits and the note %q", step.name, result, len(h), h.Note().Text())
		}
	}
}

func TestEditFollowsOneFromAClockThatIsAhead(t *testing.T) {
	t.Parallel()
	s := storeOf(t)
	ahead := store.Edit{ID: "ahead", Time: time.Now().Add(time.Hour), Annotation: note("first")}
	storetest.Put(t, s, store.Report{Key: key, Title: "Bug 1", History: store.History{ahead}})
	_, err := s.Teach(t.Context(), store.EditRequest{Report: key, Annotation: note("second"), Base: ahead.ID})
	storetest.Must(t, err)
	if got := history(t, s, key).Note().Text(); got != "second" {
		t.Errorf("the note is %q", got)
	}
}

func TestRealBugReplacesItsStubAndKeepsTheHistory(t *testing.T) {
	t.Parallel()
	stub := store.Entry{Report: store.Report{Key: key, Title: "Bug 1 at shop", URL: "https://shop.example/1", Stub: true}, Source: "bugzilla"}
	for name, tracker := range map[string]string{"from the same tracker": "shop", "from an export that names no site": ""} {
		t.Run(name, func(t *testing.T) {
			s := storeOf(t)
			bug := store.Entry{Report: store.Report{Key: store.Key{Tracker: tracker, ID: "1"}, Title: "Till is jammed", Created: march}, Source: "bugzilla"}
			_, err := s.PutOne(t.Context(), stub)
			storetest.Must(t, err)
			edit := storetest.Teach(t, s, key, note("a coin"))
			for _, e := range []store.Entry{bug, stub} {
				_, err := s.PutOne(t.Context(), e)
				storetest.Must(t, err)
				all := storetest.All(t, s)
				if len(all) != 1 || all[0].Stub || all[0].Title != bug.Title || !cmp.Equal(all[0].History, store.History{*edit}) {
					t.Errorf("after %q the store has %+v", e.Title, all)
				}
			}
		})
	}
}
