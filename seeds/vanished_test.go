package seeds

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestOnlyAPlausibleShareIsWithdrawn(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		stored, vanished int
		held             bool
	}{
		{1, 1, false}, {2, 2, true}, {3, 2, false}, {3, 3, true}, {10, 6, true}, {40, 10, false}, {40, 11, true}, {150, 15, false}, {150, 16, true},
	} {
		t.Run(fmt.Sprint(c.vanished, " of ", c.stored), func(t *testing.T) {
			t.Parallel()
			g := syncedGateway(t, c.stored)
			g.hide(upTo(c.vanished)...)
			g.nextDay()
			left := c.stored - c.vanished
			if c.held {
				left = c.stored
			}
			g.wantStored(left, left)
			if status := g.status(); status.Held != c.held {
				t.Errorf("got %+v", status)
			}
		})
	}
}

func TestAFaultNeverEmptiesTheStore(t *testing.T) {
	t.Parallel()
	isList := func(path string) bool { return path == "" || strings.HasSuffix(path, "/notes") }
	for name, fault := range map[string]func(*gateway){
		"a token without rights": func(g *gateway) { g.hide(upTo(12)...) },
		"a revoked token":        func(g *gateway) { g.fail(answer(http.StatusUnauthorized, "", everywhere)) },
		"404 to all":             func(g *gateway) { g.fail(answer(http.StatusNotFound, "", everywhere)) },
		"an empty list to all":   func(g *gateway) { g.fail(answer(http.StatusOK, "[]", everywhere)) },
		"empty lists":            func(g *gateway) { g.fail(answer(http.StatusOK, "[]", isList)) },
		"a sign-in page":         func(g *gateway) { g.fail(answer(http.StatusOK, "<html>", everywhere)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := syncedGateway(t, 12)
			fault(g)
			for _, id := range []int{1, 2} {
				_ = g.fetch(id)
				g.wantStored(12, 12)
			}
			for range 3 {
				g.passDay()
				_, err := Sync(t.Context(), g.store, "till")
				g.wantStored(12, 12)
				if status := g.status(); err == nil && !status.Held && status.Unreadable == 0 {
					t.Errorf("nothing tells of the fault: %+v", status)
				}
			}

			g.hide()
			g.fail(nil)
			mustSync(t, g.store)
			g.wantStored(12, 12)
			g.wantTroubled()
		})
	}
}

func TestNothingIsWithdrawnWhileTheConnectionFailsItsTest(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 5)
	g.hide(3)
	tests := after(1) // the client makes the first
	g.fail(answer(http.StatusForbidden, "", func(path string) bool { return path == "" && tests(path) }))
	storetest.Must(t, g.fetch(3))
	g.wantStored(5, 5)
	g.wantTroubled("3 missing")
	g.fail(nil)
	mustSync(t, g.store)
	g.wantStored(4, 4)
}

func TestBugsThatVanishOneByOneAreHeldToo(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 30)
	for id := 1; id <= 12; id++ {
		g.hide(upTo(id)...)
		storetest.Must(t, g.fetch(id))
	}
	g.wantStored(20, 20)
	g.wantTroubled("11 missing", "12 missing")
}

func TestAnAdminConfirmsWhatIsHeld(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 6)
	g.hide(1, 2, 3, 4)
	g.edit(5, func(is *remotetest.Issue) { is.Notes = nil })
	g.nextDay()
	src := storedSource(t, g.store)
	if err := Confirm(t.Context(), g.store, src, 4); !errors.Is(err, store.ErrConflict) {
		t.Errorf("another count gave %v", err)
	}
	g.wantStored(6, 6)
	storetest.Must(t, Confirm(t.Context(), g.store, src, 5))
	if err := Confirm(t.Context(), g.store, src, 5); !errors.Is(err, store.ErrConflict) {
		t.Errorf("a second time gave %v", err)
	}
	g.nextDay()
	wantThreads(t, g.store, "5 Jam 0", "6 Jam 1")
	g.wantTroubled()
	g.hide()
	g.nextDay()
	g.wantStored(6, 5)
}
