package store

import (
	"path/filepath"
	"strings"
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

func TestASourcesErrorsAreRedactedBeforeTheyAreCut(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), storeWithNote(t, t.TempDir())
	_, err := s.AddSecretPattern(ctx, `voucher-\d{12}`)
	must(t, err)
	must(t, s.AddSource(ctx, &Source{Name: "till", SourceSettings: SourceSettings{Tracker: tillKey.Tracker, SourceOptions: DefaultSourceOptions()}}))
	must(t, s.SaveSynced(ctx, []Synced{{Key: tillKey, Source: "till", Reply: ReplyDue}}))
	refusal := strings.Repeat("no ", 195) + "voucher-123456789012"

	must(t, s.SaveProgress(ctx, "till", SyncProgress{Error: refusal}))
	must(t, s.SaveWatched(ctx, "till", []Watched{{ID: tillKey.ID, Problem: refusal}}))
	_, err = s.MoveReply(ctx, Synced{Key: tillKey, Reply: ReplyFailed, Problem: refusal}, ReplyDue)
	must(t, err)

	var stored string
	must(t, s.writer.QueryRowContext(ctx, `SELECT progress || watched.problem || synced.problem FROM sources, watched, synced`).Scan(&stored))
	if strings.Contains(stored, "voucher-1") || strings.Count(stored, "no ") != 3*195 {
		t.Errorf("stored %q, want the three errors without any part of the secret", stored)
	}
}
