package seeds

import (
	"errors"
	"net/http"
	"testing"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// duringReread runs a sync that reads three edited bugs again, and calls fn while it is at the first.
func duringReread(t *testing.T, fn func(*store.Store) error) (*store.Store, error) {
	t.Helper()
	g := syncedGateway(t, 3)
	for id := 1; id <= 3; id++ {
		g.edit(id, func(is *remotetest.Issue) { is.Title = "Edited" })
	}
	g.passDay()
	g.fail(func(_ http.ResponseWriter, path string) bool {
		if path == "/1/notes" {
			if err := fn(g.store); err != nil {
				t.Error(err)
			}
		}
		return false
	})
	_, err := Sync(t.Context(), g.store, "till")
	return g.store, err
}

func TestASyncFollowsARenamedTracker(t *testing.T) {
	t.Parallel()
	s, err := duringReread(t, func(s *store.Store) error {
		_, err := s.RenameTracker(t.Context(), "till", "shop")
		return err
	})
	storetest.Must(t, err)
	for _, r := range storetest.All(t, s) {
		if r.Tracker != "shop" || r.Title != "Edited" {
			t.Errorf("%s is stored with the title %q", r.Key, r.Title)
		}
	}
}

func TestASyncStopsWhenItsSourceIsRemoved(t *testing.T) {
	t.Parallel()
	s, err := duringReread(t, func(s *store.Store) error { return s.RemoveSource(t.Context(), "till") })
	if !errors.Is(err, store.ErrNotFound) {
		t.Errorf("the sync gave %v", err)
	}
	r, err := s.Report(t.Context(), till("1"))
	storetest.Must(t, err)
	if r.Title != "Jam" {
		t.Errorf("the title %q was pulled after the source was removed", r.Title)
	}
}
