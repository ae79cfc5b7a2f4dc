package store_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// sightingReads is all that a queue tells of one signature, and its lists.
type sightingReads struct {
	Seen               store.Seen
	Latest             []store.Sighting
	Days               []store.Day
	Signature          *store.Signature
	Recent, Unreported []*store.Signature
}

func readSightings(t *testing.T, q *store.SightingQueue, id string) (r sightingReads) {
	t.Helper()
	ctx := t.Context()
	var errs [6]error
	r.Seen, errs[0] = q.Seen(ctx, id)
	r.Latest, errs[1] = q.Sightings(ctx, id, 2)
	r.Days, errs[2] = q.SeenDays(ctx, id)
	r.Signature, errs[3] = q.Signature(ctx, id)
	r.Recent, errs[4] = q.Signatures(ctx, store.RecentlySeen, 2)
	r.Unreported, errs[5] = q.Signatures(ctx, store.Unreported, 2)
	for _, err := range errs {
		storetest.Must(t, err)
	}
	return r
}

func TestQueuedSightingsReadAsTheyDoOnceSaved(t *testing.T) {
	t.Parallel()
	q := storetest.Open(t, t.TempDir()).NewSightingQueue()
	now := time.Date(2024, 3, 1, 9, 0, 0, 5, time.UTC)
	for _, round := range []string{"abb", "ca", "aaB", "dcb"} { // a capital was called known
		var sightings []store.Sighting
		for _, letter := range round {
			now = now.Add(7 * time.Hour)
			sightings = append(sightings, store.Sighting{
				Time: now, Signature: string(letter | 0x20), Template: "jam", Known: letter < 'a',
				Origin: store.Origin{Job: round, BuildURL: "https://ci:hunter2secret@example.com/7"},
			})
		}
		storetest.Must(t, q.Add(t.Context(), sightings))
		queued := readSightings(t, q, "a")
		_, err := q.Save(t.Context())
		storetest.Must(t, err)
		saved := readSightings(t, q, "a")
		sameOrigin := cmp.Comparer(func(a, b store.Sighting) bool { return a.Time.Equal(b.Time) && a.Origin == b.Origin })
		if diff := cmp.Diff(saved, queued, sameOrigin); diff != "" || saved.Seen.Count == 0 {
			t.Errorf("after %s, seen %d times:\n%s", round, saved.Seen.Count, diff)
		}
	}
}

func TestSightingsAreCountedOnceWhileTheyAreSaved(t *testing.T) {
	t.Parallel()
	q := storetest.Open(t, t.TempDir()).NewSightingQueue()
	ctx, stop := context.WithCancel(t.Context())
	var saving sync.WaitGroup
	defer saving.Wait()
	defer stop()
	for range 2 {
		saving.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				if _, err := q.Save(t.Context()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for want := 1; want <= 300; want++ {
		storetest.Must(t, q.Add(ctx, []store.Sighting{{Time: time.Now(), Signature: "a"}}))
		if seen, err := q.Seen(ctx, "a"); err != nil || seen.Count != want {
			t.Fatalf("got %d, %v, want %d", seen.Count, err, want)
		}
	}
}
