package store

import (
	"path/filepath"
	"testing"
	"time"
)

func TestBugsThatAnEarlierReleaseSyncedAreWatched(t *testing.T) {
	t.Parallel()
	const released = 7
	ctx, presentDir, dir := t.Context(), t.TempDir(), t.TempDir()
	present := storeWithNote(t, presentDir)
	src := &Source{Name: "till", SourceSettings: SourceSettings{Tracker: tillKey.Tracker, SourceOptions: DefaultSourceOptions()}}
	must(t, present.AddSource(ctx, src))
	_, err := present.PutOne(ctx, Entry{Report: Report{Key: Key{Tracker: "depot", ID: "9"}, Title: "From a source that had the same name"}})
	must(t, err)
	must(t, present.SaveSynced(ctx, []Synced{
		{Key: tillKey, Source: "till"}, {Key: Key{Tracker: "shop", ID: "8"}, Source: "till", Private: true}, {Key: Key{Tracker: "depot", ID: "9"}, Source: "till"},
	}))
	writeEarlier(t, filepath.Join(dir, databaseFile), released, filepath.Join(presentDir, databaseFile))

	s, err := Open(ctx, dir)
	must(t, err)
	defer s.Close()
	watched, err := s.queryWatched(ctx, "")
	if err != nil || len(watched) != 1 || watched[0].ID != tillKey.ID || !watched[0].IsKept() {
		t.Errorf("got %+v, %v", watched, err)
	}
	unchecked, err := s.Unchecked(ctx, src, time.Now())
	must(t, err)
	status, err := s.SourceStatus(ctx, src)
	if err != nil || len(unchecked) != 1 || status.Overdue != 1 {
		t.Errorf("got %+v and %+v, %v", unchecked, status, err)
	}
}
