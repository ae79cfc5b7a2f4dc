package seeds

import (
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

func till(id string) store.Key { return store.Key{Tracker: "till", ID: id} }

func confidential(is *remotetest.Issue) { is.Confidential = true }

func TestAHiddenBugLeavesAndReturnsWithWhatWasTaught(t *testing.T) {
	t.Parallel()
	hidings := map[string]func(*gateway){
		"deleted": func(g *gateway) { g.hide(2) },
		"private": func(g *gateway) { g.edit(2, confidential) },
	}
	findings := map[string]func(*gateway){
		"a day later": func(g *gateway) { g.nextDay() },
		"a webhook":   func(g *gateway) { storetest.Must(g.t, g.wake(2)) },
		"a reader":    func(g *gateway) { _, _ = Fetch(g.t.Context(), g.store, storedSource(g.t, g.store), "2") },
		"on request": func(g *gateway) {
			storetest.Must(g.t, g.store.WantReread(g.t.Context(), "till"))
			mustSync(g.t, g.store)
		},
	}
	for how, hide := range hidings {
		for when, find := range findings {
			t.Run(how+", "+when, func(t *testing.T) {
				t.Parallel()
				g := syncedGateway(t, 3)
				storetest.Teach(t, g.store, till("2"), store.Lesson{Note: &store.Note{Cause: "A coin"}})
				hide(g)
				find(g)
				wantThreads(t, g.store, "1 Jam 1", "3 Jam 1")
				g.wantTroubled()

				g.hide()
				g.edit(2, func(*remotetest.Issue) {})
				find(g)
				wantThreads(t, g.store, "1 Jam 1", "2 Jam 1", "3 Jam 1")
				if history := storetest.All(t, g.store)[1].History; len(history) != 1 || history[0].Note.Cause != "A coin" {
					t.Errorf("its history is %+v", history)
				}
			})
		}
	}
}

func TestASyncWithdrawsAtOnceWhatItSeesHidden(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 4)
	g.edit(2, func(is *remotetest.Issue) { is.Confidential, is.Updated = true, time.Now() })
	g.edit(3, func(is *remotetest.Issue) { is.Updated = time.Now() })
	g.fail(answer(http.StatusNotFound, "", at("/3", "/3/notes"))) // the list lags
	if p := mustSync(t, g.store); p.Withdrawn != 2 || len(p.Problems) > 0 {
		t.Errorf("got %+v", p)
	}
	wantThreads(t, g.store, "1 Jam 1", "4 Jam 1")
}

func TestHiddenCommentsLeaveAndEditsArrive(t *testing.T) {
	t.Parallel()
	g := newGateway(t, 4)
	g.edit(1, func(is *remotetest.Issue) { is.Notes = []string{"Again", "The safe's code"} })
	g.addSource("till", false)
	mustSync(t, g.store)
	g.edit(1, func(*remotetest.Issue) {})
	g.edit(2, func(is *remotetest.Issue) { is.Notes, is.InternalNotes = nil, is.Notes })
	g.edit(3, func(is *remotetest.Issue) { is.Notes = nil })
	g.edit(4, func(is *remotetest.Issue) { is.Notes = []string{"Removed by a moderator"} })
	g.nextDay()
	wantThreads(t, g.store, "1 Jam 1", "2 Jam 0", "3 Jam 0", "4 Jam 1")
	if text := storetest.All(t, g.store)[3].Comments[0].Body; text != "Removed by a moderator" {
		t.Errorf("the edited comment is %q", text)
	}
	g.wantTroubled()
}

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
				_ = g.wake(id)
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
	storetest.Must(t, g.wake(3))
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
		storetest.Must(t, g.wake(id))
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

func TestARereadUsesTheListAndOnlyOnceADay(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 10)
	g.passDay()
	if status := g.status(); status.Stored != 10 || status.Overdue != 10 {
		t.Errorf("a day later: %+v", status)
	}
	mustSync(t, g.store)
	if requests := g.Requests(); len(requests) != 13 || g.status().Overdue != 0 { // two lists, ten threads, and the newest once more
		t.Errorf("a reread asked for %q", requests)
	}
	mustSync(t, g.store)
	if requests := g.Requests(); !slices.Equal(requests, []string{"GET issues", "GET issues/10/notes"}) {
		t.Errorf("the next sync asked for %q", requests)
	}
}

func TestARereadGetsThroughRateLimitsBehindTheOrdinarySync(t *testing.T) {
	t.Parallel()
	for name, sameTime := range map[string]bool{"by the list": false, "one by one, when more share a time than a run may read": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGateway(t, 30)
			for id := 1; sameTime && id < 30; id++ {
				g.edit(id, func(is *remotetest.Issue) { is.Updated = g.start })
			}
			g.addSource("till", false)
			mustSync(t, g.store)
			g.hide(7)
			g.passDay()
			for run := 1; ; run++ {
				g.edit(30, func(is *remotetest.Issue) { is.Title, is.Updated = fmt.Sprint("Run ", run), time.Now() })
				g.fail(answer(http.StatusTooManyRequests, "", after(16)))
				p, err := Sync(t.Context(), g.store, "till")
				if r, _ := g.store.Report(t.Context(), till("30")); r.Title != fmt.Sprint("Run ", run) {
					t.Errorf("run %d left the title %q", run, r.Title)
				}
				if err == nil && run > 1 {
					break
				}
				if !p.Limited || run == 10 {
					t.Fatalf("run %d: %+v, %v", run, p, err)
				}
				endLimit(t, g.store)
			}
			g.wantStored(29, 29)
			if status := g.status(); status.Overdue > 0 {
				t.Errorf("got %+v", status)
			}
		})
	}
}

func TestAnInterruptedRereadJudgesWhatVanishedAsAWhole(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 40)
	g.hide(upTo(20)...)
	g.passDay()
	g.fail(answer(http.StatusTooManyRequests, "", at("/4")))
	if p, _ := Sync(t.Context(), g.store, "till"); !p.Limited {
		t.Fatalf("got %+v", p)
	}
	g.fail(nil)
	endLimit(t, g.store)
	mustSync(t, g.store)
	g.wantStored(40, 40)
}

func TestARereadGivesWayAndUndoesNothingNewer(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 130)
	g.passDay()
	g.fail(func(_ http.ResponseWriter, path string) bool {
		if path == "/5/notes" { // the reread has the list, in which bug 120 is public
			g.edit(120, func(is *remotetest.Issue) { is.Confidential, is.Updated = true, time.Now() })
			g.edit(131, func(is *remotetest.Issue) { is.Updated = time.Now() })
			if err := g.store.WantSync(t.Context(), "till", true); err != nil {
				t.Error(err)
			}
		}
		if path == "/129/notes" {
			if _, err := g.store.Report(t.Context(), till("131")); err != nil {
				t.Errorf("the ordinary sync waits for the reread: %v", err)
			}
		}
		return false
	})
	mustSync(t, g.store)
	if _, err := g.store.Report(t.Context(), till("120")); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("the private bug gave %v", err)
	}
}

func TestOnlyTheProjectsImportedBugsAreWithdrawn(t *testing.T) {
	t.Parallel()
	g := newGateway(t, 4)
	gone := []store.Report{
		{Key: till("11"), Title: "Deleted since", Project: "shop/till", URL: g.URL + "/shop/till/-/issues/11"},
		{Key: till("12"), Title: "From an export without addresses", Project: "Shop/Till"},
	}
	storetest.Put(t, g.store, gone...)
	storetest.Put(t, g.store,
		store.Report{Key: till("21"), Title: "Project", Project: "shop/scales"},
		store.Report{Key: till("22"), Title: "Site", Project: "shop/till", URL: "https://example.com/shop/till/-/issues/22"},
		store.Report{Key: till("23"), Title: "Runbook"},
		store.Report{Key: till("24"), Title: "Stub", Project: "shop/till", Stub: true},
		store.Report{Key: store.Key{Tracker: "vault", ID: "25"}, Title: "Tracker", Project: "shop/till"})
	g.addSource("till", false)
	want := []string{"1 Jam 1", "2 Jam 1", "21 Project 0", "22 Site 0", "23 Runbook 0", "24 Stub 0", "3 Jam 1", "4 Jam 1", "25 Tracker 0"}
	mustSync(t, g.store)
	wantThreads(t, g.store, want...)

	storetest.Put(t, g.store, gone...)
	storetest.Must(t, g.wake(22))
	g.nextDay()
	wantThreads(t, g.store, want...)
}

func TestABugStaysWhileAnySourceOfItsTrackerHasIt(t *testing.T) {
	t.Parallel()
	g := newGateway(t, 4)
	g.edit(1, func(is *remotetest.Issue) { is.InternalNotes = []string{"Between us"} })
	g.addSource("till", false)
	g.addSource("vault", true)
	syncAll := func(names ...string) {
		t.Helper()
		for _, name := range names {
			storetest.Must(t, g.store.WantReread(t.Context(), name))
			_, err := Sync(t.Context(), g.store, name)
			storetest.Must(t, err)
		}
	}
	syncAll("till", "vault")
	g.edit(2, confidential)
	syncAll("vault", "till")
	wantThreads(t, g.store, "1 Jam 2", "2 Jam 1", "3 Jam 1", "4 Jam 1")

	g.hide(3)
	syncAll("till")
	g.wantStored(4, 5)
	_, err := Sync(t.Context(), g.store, "vault")
	storetest.Must(t, err)
	wantThreads(t, g.store, "1 Jam 2", "2 Jam 1", "4 Jam 1")

	storetest.Must(t, g.store.RemoveSource(t.Context(), "vault"))
	syncAll("till")
	wantThreads(t, g.store, "1 Jam 1", "4 Jam 1")
}

func TestAPrivateSourceKeepsPrivateBugsButNotDeletedOnes(t *testing.T) {
	t.Parallel()
	g := newGateway(t, 3)
	g.addSource("till", true)
	mustSync(t, g.store)
	g.edit(1, confidential)
	g.hide(2)
	g.nextDay()
	wantThreads(t, g.store, "1 Jam 1", "3 Jam 1")
	if bug, err := g.store.Synced(t.Context(), till("1")); err != nil || !bug.Private {
		t.Errorf("a comment may still name it: %+v, %v", bug, err)
	}
}

func TestADeletedBugIsNotFetchedUntilItIsUndeleted(t *testing.T) {
	t.Parallel()
	g := syncedGateway(t, 3)
	storetest.Must(t, g.store.DeleteReport(t.Context(), till("2")))
	_, err := Fetch(t.Context(), g.store, storedSource(t, g.store), "2")
	storetest.Must(t, g.wake(2))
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
	for _, err := range []error{synced, fetched, g.wake(1), TestSource(t.Context(), g.store, src), WantSync(t.Context(), g.store, src, false)} {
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
	for _, err := range []error{synced, fetched, g.wake(1), TestSource(t.Context(), g.store, src), WantSync(t.Context(), g.store, src, false)} {
		if err == nil || !strings.Contains(err.Error(), "enter the token again") {
			t.Errorf("got %v", err)
		}
	}
	g.fail(nil)
	storetest.Must(t, ChangeSource(t.Context(), g.store, *src, src.SourceOptions, remotetest.Secret))
	g.nextDay()
	g.wantStored(3, 3)
}
