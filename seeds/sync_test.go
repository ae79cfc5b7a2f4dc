package seeds

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// threeIssues were last updated three, two and one hours ago.
func threeIssues(t *testing.T) (*remotetest.Project, *store.Store) {
	t.Helper()
	project, s := remotetest.NewProject(t), storetest.Open(t, t.TempDir())
	for id := 1; id <= 3; id++ {
		project.Put(remotetest.Issue{ID: id, Title: "Jam", Notes: []string{"Again"}, Updated: time.Now().Add(time.Duration(id-4) * time.Hour)})
	}
	storetest.Must(t, AddSource(t.Context(), s, project.Source()))
	project.Requests()
	return project, s
}

// wantThreads takes each report as its id, title and number of comments.
func wantThreads(t *testing.T, s *store.Store, want ...string) {
	t.Helper()
	var got []string
	for _, r := range storetest.All(t, s) {
		got = append(got, fmt.Sprint(r.ID, " ", r.Title, " ", len(r.Comments)))
	}
	if !slices.Equal(got, want) {
		t.Errorf("stored %q, want %q", got, want)
	}
}

func mustSync(t *testing.T, s *store.Store) store.SyncProgress {
	t.Helper()
	progress, err := Sync(t.Context(), s, "till")
	storetest.Must(t, err)
	return progress
}

func storedSource(t *testing.T, s *store.Store) *store.Source {
	t.Helper()
	src, err := s.Source(t.Context(), "till")
	storetest.Must(t, err)
	return src
}

func TestSyncPullsAllAndThenOnlyChanges(t *testing.T) {
	t.Parallel()
	project, s := threeIssues(t)
	if p := mustSync(t, s); p.Bugs != 3 || p.CaughtUp.IsZero() {
		t.Errorf("the first run: %+v", p)
	}
	wantThreads(t, s, "1 Jam 1", "2 Jam 1", "3 Jam 1")

	project.Put(remotetest.Issue{ID: 1, Title: "Stuck", Notes: []string{"Again", "And again"}})
	project.Requests()
	mustSync(t, s)
	project.Put(remotetest.Issue{ID: 4, Title: "Listed late", Updated: time.Now().Add(-overlap / 2)})
	mustSync(t, s)
	wantThreads(t, s, "1 Stuck 2", "2 Jam 1", "3 Jam 1", "4 Listed late 0")
	if requests := project.Requests(); slices.Contains(requests, "GET issues/2/notes") {
		t.Errorf("an unchanged bug was pulled: %q", requests)
	}
}

// endLimit lets a rate limit pass.
func endLimit(t *testing.T, s *store.Store) {
	t.Helper()
	progress := storedSource(t, s).Progress
	progress.NotBefore = time.Now()
	storetest.Must(t, s.SaveProgress(t.Context(), "till", progress))
}

func TestSyncGoesOnWhereItFailed(t *testing.T) {
	t.Parallel()
	project, s := threeIssues(t)
	project.Refuse("GET issues/3/notes", http.StatusTooManyRequests, "3600")
	_, err := Sync(t.Context(), s, "till")
	p := storedSource(t, s).Progress
	if err == nil || p.Bugs != 2 || !p.CaughtUp.IsZero() || !strings.HasPrefix(p.Error, "at bug 3: ") || !strings.Contains(p.Error, "429") || strings.Contains(p.Error+err.Error(), remotetest.Secret) {
		t.Errorf("got %+v, %v", p, err)
	}
	wantThreads(t, s, "1 Jam 1", "2 Jam 1")

	project.Refuse("GET issues/3/notes", 0, "")
	project.Requests()
	endLimit(t, s)
	if p := mustSync(t, s); p.Error != "" || p.CaughtUp.IsZero() || slices.Contains(project.Requests(), "GET issues/1/notes") {
		t.Errorf("it started over, or kept its error: %+v", p)
	}
	wantThreads(t, s, "1 Jam 1", "2 Jam 1", "3 Jam 1")
}

func TestSyncGetsThroughABulkEditThatOutlastsAQuota(t *testing.T) {
	t.Parallel()
	project, s := remotetest.NewProject(t), storetest.Open(t, t.TempDir())
	for id := 1; id <= 4; id++ {
		project.Put(remotetest.Issue{ID: id, Title: "Stale", Notes: []string{"Closing"}, Updated: time.Now().Add(time.Duration(id)*time.Minute - 2*recent)})
	}
	storetest.Must(t, AddSource(t.Context(), s, project.Source()))
	project.Refuse("GET issues/3/notes", http.StatusTooManyRequests, "3600")
	if _, err := Sync(t.Context(), s, "till"); err == nil {
		t.Fatal("the first run did not stop")
	}
	endLimit(t, s)
	project.Refuse("GET issues/3/notes", 0, "")
	project.Requests()
	if mustSync(t, s); slices.Contains(project.Requests(), "GET issues/1/notes") {
		t.Error("the second run spent its quota on what was stored")
	}
	wantThreads(t, s, "1 Stale 1", "2 Stale 1", "3 Stale 1", "4 Stale 1")
}

func TestSyncStaysAwayDuringARateLimit(t *testing.T) {
	t.Parallel()
	project, s := threeIssues(t)
	project.Refuse("GET issues/2/notes", http.StatusTooManyRequests, "3600")
	if p, err := Sync(t.Context(), s, "till"); err == nil || !p.Limited || time.Until(p.NotBefore) < 59*time.Minute {
		t.Errorf("got %+v, %v", p, err)
	}
	project.Requests()
	storetest.Must(t, errors.Join(s.WantSync(t.Context(), "till", true), s.AddPendingFetch(t.Context(), "till", "3")))
	storetest.Must(t, withPull(t.Context(), s, "till", runIfDue))
	if _, err := Fetch(t.Context(), s, storedSource(t, s), "3"); err == nil {
		t.Error("a bug was fetched")
	}
	if _, err := Sync(t.Context(), s, "till"); err == nil || len(project.Requests()) > 0 {
		t.Errorf("the limit was not honoured: %v", err)
	}
}

func TestSyncPullsWhatIsPrivateOnlyIfAsked(t *testing.T) {
	t.Parallel()
	project := remotetest.NewProject(t,
		remotetest.Issue{ID: 1, Title: "Jam", Notes: []string{"Again"}, InternalNotes: []string{"Between us"}},
		remotetest.Issue{ID: 2, Title: "Theft", Confidential: true})
	for private, want := range map[bool][]string{false: {"1 Jam 1"}, true: {"1 Jam 2", "2 Theft 0"}} {
		s, src := storetest.Open(t, t.TempDir()), project.Source()
		src.Private = private
		storetest.Must(t, AddSource(t.Context(), s, src))
		mustSync(t, s)
		wantThreads(t, s, want...)
	}
}

func TestOneSyncOfASourceAtATime(t *testing.T) {
	t.Parallel()
	_, s := threeIssues(t)
	err := withPull(t.Context(), s, "till", func(ctx context.Context, _ *pull) error {
		_, err := Sync(ctx, s, "till")
		return err
	})
	if !errors.Is(err, store.ErrConflict) {
		t.Errorf("got %v", err)
	}
}

func TestAPendingFetchFetchesOnlyItsBug(t *testing.T) {
	t.Parallel()
	project, s := threeIssues(t)
	storetest.Must(t, s.ChangeSource(t.Context(), "till", store.SourceOptions{Answer: store.AnswerOff}, ""))
	for _, id := range []string{"2", "2", "9"} {
		storetest.Must(t, s.AddPendingFetch(t.Context(), "till", id))
	}
	storetest.Must(t, withPull(t.Context(), s, "till", runIfDue))
	wantThreads(t, s, "2 Jam 1")
	src, requests := storedSource(t, s), project.Requests()
	if src.HasPendingFetch || !src.Progress.Cursor.IsZero() || !slices.Equal(requests, []string{"GET issues/2", "GET issues/2/notes", "GET issues/9"}) {
		t.Errorf("got %+v after %q", src.Progress, requests)
	}
}

func TestAPendingFetchDoesNotPutOffASync(t *testing.T) {
	t.Parallel()
	_, s := threeIssues(t)
	storetest.Must(t, s.AddPendingFetch(t.Context(), "till", "2"))
	storetest.Must(t, withPull(t.Context(), s, "till", runIfDue))
	wantThreads(t, s, "1 Jam 1", "2 Jam 1", "3 Jam 1")
}

func TestWhenASourceIsDue(t *testing.T) {
	t.Parallel()
	ago := func(minutes time.Duration) time.Time { return time.Now().Add(-minutes * time.Minute) }
	lastPass := func(hoursAgo, hours time.Duration) store.SyncProgress {
		return store.SyncProgress{CaughtUp: ago(9999), Finished: ago(61), Reread: store.Reread{Started: ago(hoursAgo * 60), Finished: ago((hoursAgo - hours) * 60)}}
	}
	for _, c := range []struct {
		name        string
		progress    store.SyncProgress
		minutes     int
		wanted, due bool
	}{
		{"new", store.SyncProgress{}, 15, false, true},
		{"no schedule", store.SyncProgress{}, 0, false, false},
		{"fresh", store.SyncProgress{Finished: ago(14)}, 15, false, false},
		{"stale", store.SyncProgress{Finished: ago(16)}, 15, false, true},
		{"crashed", store.SyncProgress{Started: ago(1)}, 0, false, true},
		{"asked for after a failure", store.SyncProgress{Finished: ago(0), NotBefore: ago(-1)}, 15, true, true},
		{"after a rate limit", store.SyncProgress{Finished: ago(2), NotBefore: ago(1), Limited: true}, 0, false, true},
		{"a weekly sync soon after a reread", lastPass(19, 0), 7 * 24 * 60, false, false},
		{"a weekly sync a day after a reread", lastPass(21, 0), 7 * 24 * 60, false, true},
		{"a reread that takes long", lastPass(15, 6), 7 * 24 * 60, false, true},
		{"no schedule a day after a reread", lastPass(21, 0), 0, false, false},
		{"crashed in a reread", store.SyncProgress{Finished: ago(1), Reread: store.Reread{Started: ago(2)}}, 15, false, true},
		{"failed in a reread", store.SyncProgress{Finished: ago(2), Error: "down", Reread: store.Reread{Started: ago(3)}}, 15, false, false},
	} {
		src := &store.Source{Progress: c.progress, Wanted: c.wanted}
		if src.Minutes = c.minutes; isDue(src) != c.due {
			t.Errorf("%s: want due to be %t", c.name, c.due)
		}
	}
}
