package seeds

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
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
		"a webhook":   func(g *gateway) { storetest.Must(g.t, g.fetch(2)) },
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
				storetest.Teach(t, g.store, till("2"), store.Annotation{Note: &store.Note{Cause: "A coin"}})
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
