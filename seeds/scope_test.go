package seeds

import (
	"testing"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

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
	storetest.Must(t, g.fetch(22))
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
