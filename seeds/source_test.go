package seeds

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestADeletedBugIsNotFetchedUntilItIsUndeleted(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 3)
	storetest.Must(t, g.store.DeleteReport(t.Context(), till("2")))
	_, err := Fetch(t.Context(), g.store, storedSource(t, g.store), "2")
	storetest.Must(t, g.fetch(2))
	if requests := g.Requests(); !errors.Is(err, store.ErrConflict) || !strings.Contains(err.Error(), "an admin deleted") || len(requests) > 0 {
		t.Errorf("got %v after %q", err, requests)
	}
	g.nextDay()
	g.wantStored(2, 2)
	storetest.Must(t, g.store.Undelete(t.Context(), till("2")))
	mustSync(t, g.store)
	g.wantStored(3, 3)
}

func TestASourceOfADeletedTrackerContactsNothing(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 3)
	_, err := g.store.DeleteTracker(t.Context(), "till")
	storetest.Must(t, err)
	g.fail(func(_ http.ResponseWriter, path string) bool {
		t.Errorf("asked for %q", path)
		return false
	})
	src := storedSource(t, g.store)
	_, synced := Sync(t.Context(), g.store, "till")
	_, fetched := Fetch(t.Context(), g.store, src, "1")
	for _, err := range []error{synced, fetched, g.fetch(1), TestSource(t.Context(), g.store, src), WantSync(t.Context(), g.store, src, false)} {
		if err == nil || !strings.Contains(err.Error(), "an admin deleted the tracker till") {
			t.Errorf("got %v", err)
		}
	}
	g.fail(nil)
	g.addSource("again", false)
	mustSync(t, g.store)
	g.wantStored(3, 3)
}

func TestASourceWithALostTokenContactsNothing(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 3)
	storetest.Exec(t, g.dir, `UPDATE sources SET token = token || 'AAAA'`)
	g.fail(func(_ http.ResponseWriter, path string) bool {
		t.Errorf("asked for %q", path)
		return false
	})
	src := storedSource(t, g.store)
	_, synced := Sync(t.Context(), g.store, "till")
	_, fetched := Fetch(t.Context(), g.store, src, "1")
	for _, err := range []error{synced, fetched, g.fetch(1), TestSource(t.Context(), g.store, src), WantSync(t.Context(), g.store, src, false)} {
		if err == nil || !strings.Contains(err.Error(), "enter the token again") {
			t.Errorf("got %v", err)
		}
	}
	g.fail(nil)
	storetest.Must(t, ChangeSource(t.Context(), g.store, *src, src.SourceOptions, remotetest.Secret))
	g.nextDay()
	g.wantStored(3, 3)
}
