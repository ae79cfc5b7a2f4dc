package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// singleComments makes a fragment of each comment, as a tracker's file of comments gives them. Every tenth says the same.
func singleComments(count int) (batch store.Batch) {
	for i := range count {
		c := store.Comment{Author: "bot", Created: march.Add(time.Duration(i) * 7 * time.Second), Body: fmt.Sprint("The nightly build failed again, in run ", i)}
		if i%10 == 0 {
			c.Body = "recheck"
		}
		batch.Entries = append(batch.Entries, store.Entry{Fragment: true, Report: store.Report{Key: key, Comments: []store.Comment{c}}})
	}
	return batch
}

func effects(t testing.TB, s *store.Store, batch store.Batch) []store.Effect {
	t.Helper()
	results, err := s.Put(t.Context(), batch)
	storetest.Must(t, err)
	var all []store.Effect
	for _, r := range results {
		all = append(all, r.Effect)
	}
	return slices.Compact(all)
}

func TestSingleCommentsAreEachStoredOnce(t *testing.T) {
	t.Parallel()
	for _, bugFirst := range []bool{true, false} {
		s, bug, want := storetest.Open(t, t.TempDir()), store.Report{Key: key, Title: "Jam"}, store.Waiting
		if bugFirst {
			storetest.Put(t, s, bug)
			want = store.Updated
		}
		first := effects(t, s, singleComments(300))
		storetest.Put(t, s, bug)
		again := effects(t, s, singleComments(300))
		if got := len(storetest.All(t, s)[0].Comments); got != 300 || !slices.Equal(first, []store.Effect{want}) || !slices.Equal(again, []store.Effect{store.Unchanged}) {
			t.Errorf("with the bug first: %t: %d comments, after %v and %v", bugFirst, got, first, again)
		}
	}
}

func TestWholeThreadReplacesTheStoredOne(t *testing.T) {
	t.Parallel()
	s := storetest.Open(t, t.TempDir())
	public, log := store.Comment{Created: march, Body: "Same here."}, []store.Attachment{{Name: "log", Body: "jam"}}
	storetest.Put(t, s, store.Report{Key: key, Title: "Jam", Body: "hush", Comments: []store.Comment{public, {Body: "hush"}}, Attachments: log})
	live := store.Entry{Report: store.Report{Key: key, Title: "Jam", Comments: []store.Comment{public}}, AllComments: true}
	for _, want := range []store.Effect{store.Updated, store.Unchanged} {
		got := effects(t, s, store.Batch{Entries: []store.Entry{live}})
		if r := storetest.All(t, s)[0]; got[0] != want || !slices.Equal(r.Texts(), []string{"", "Same here.", "jam"}) {
			t.Errorf("got %v, and stored %q", got, r.Texts())
		}
	}
}

func TestWithdrawnReportReturnsWithItsHistory(t *testing.T) {
	t.Parallel()
	s, bug := storetest.Open(t, t.TempDir()), store.Report{Key: key, Title: "Jam", Updated: march}
	storetest.Put(t, s, bug)
	storetest.Teach(t, s, key, store.Annotation{Note: &store.Note{Fix: "Oil it"}})
	if count, err := s.Withdraw(t.Context(), []store.Key{key, {Tracker: "shop", ID: "none"}}); count != 1 || err != nil {
		t.Errorf("withdrew %d: %v", count, err)
	}
	oldExport := store.Batch{Entries: []store.Entry{{Report: bug}}, Import: 1}
	if got := effects(t, s, oldExport); got[0] != store.SkippedPrivate || len(storetest.All(t, s)) > 0 {
		t.Errorf("an old export gave %v", got)
	}
	storetest.Put(t, s, bug)
	if note := storetest.All(t, s)[0].History.Note(); note.Text() != "Oil it" {
		t.Errorf("the note is %+v", note)
	}
}

func BenchmarkSingleComments(b *testing.B) {
	for _, count := range []int{2000, 20_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s, batch := storetest.Open(b, b.TempDir()), singleComments(count)
			storetest.Put(b, s, store.Report{Key: key, Title: "Jam"})
			batch.DryRun = true
			for b.Loop() {
				effects(b, s, batch)
			}
		})
	}
}
