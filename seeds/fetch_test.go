package seeds

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store/storetest"
)

// serverError is the one 5xx that is not tried again after a pause.
const serverError = http.StatusNotImplemented

func TestAnUnreadableBugIsPassedListedAndTriedAgain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		status   int
		body, id string
	}{
		"a server's error": {serverError, "oops " + remotetest.Secret, "2"},
		"a refusal":        {http.StatusForbidden, "", "2"},
		"garbage":          {http.StatusOK, `[{"body": `, "2"},
		"a missing thread": {http.StatusNotFound, "", "2"},
		"the bug that the test of the connection reads": {serverError, "", "1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGateway(t, 4)
			g.addSource("till", false)
			g.fail(answer(c.status, c.body, at("/"+c.id+"/notes")))
			for range 2 {
				if p := mustSync(t, g.store); p.CaughtUp.IsZero() || !p.Cursor.Equal(g.start.Add(4*time.Minute)) {
					t.Errorf("got %+v", p)
				}
				g.wantStored(3, 3)
				g.wantTroubled(c.id)
			}
			if status := g.status(); status.Unreadable != 1 || strings.Contains(status.Troubled[0].Problem, remotetest.Secret) {
				t.Errorf("got %+v", status)
			}
			g.fail(nil)
			mustSync(t, g.store)
			g.wantStored(4, 4)
			g.wantTroubled()
		})
	}
}

func TestAStoredBugThatCannotBeReadStays(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 4)
	g.fail(answer(serverError, "", at("/2", "/2/notes")))
	storetest.Must(t, g.fetch(2))
	g.wantTroubled("2 visible")
	g.edit(3, confidential)
	g.nextDay()
	wantThreads(t, g.store, "1 Jam 1", "2 Jam 1", "4 Jam 1")
	g.wantTroubled("2 visible")
}

func TestAnUnreadableBugThatIsDeletedLeavesTheList(t *testing.T) {
	t.Parallel()
	g := newGateway(t, 3)
	g.addSource("till", false)
	g.fail(answer(serverError, "", at("/2/notes")))
	mustSync(t, g.store)
	g.hide(2)
	mustSync(t, g.store)
	g.wantTroubled()
}

func TestAnOutageStopsASyncAndLosesNothing(t *testing.T) {
	t.Parallel()
	laterThreads := func(path string) bool { return strings.HasSuffix(path, "/notes") && path != "/1/notes" }
	for name, c := range map[string]struct {
		fault      func(http.ResponseWriter, string) bool
		unreadable int
	}{
		"a rate limit":     {answer(http.StatusTooManyRequests, "", after(3)), 0},
		"a revoked token":  {answer(http.StatusUnauthorized, "", after(3)), 1},
		"a whole outage":   {answer(serverError, "", after(3)), 2},
		"a partial outage": {answer(serverError, "", laterThreads), 20},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGateway(t, 30)
			g.addSource("till", false)
			g.fail(c.fault)
			if p, err := Sync(t.Context(), g.store, "till"); err == nil || !p.CaughtUp.IsZero() || g.status().Unreadable != c.unreadable {
				t.Errorf("got %+v and %+v, %v", p, g.status(), err)
			}
			g.fail(nil)
			endLimit(t, g.store)
			mustSync(t, g.store)
			g.wantStored(30, 30)
			g.wantTroubled()
		})
	}
}
