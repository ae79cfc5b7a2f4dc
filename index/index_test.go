package index

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/seenit-kb/seenit/index/engine/searchtest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name+".log"))
	storetest.Must(t, err)
	return string(content)
}

func report(id, title, body string) store.Report {
	return store.Report{Key: store.Key{Tracker: "shop", ID: id}, Title: title, Body: body}
}

// open uses OpenSearch if the tests have one.
func open(t testing.TB, dir string, s *store.Store) *Index {
	t.Helper()
	return openIn(t, dir, searchtest.Cluster(t), s)
}

func openIn(t testing.TB, dir string, cluster *Cluster, s *store.Store) *Index {
	t.Helper()
	ix, err := Open(t.Context(), dir, cluster, s, slog.New(slog.DiscardHandler))
	storetest.Must(t, err)
	return ix
}

// indexOf returns an index that has caught up with the reports.
func indexOf(t testing.TB, reports ...store.Report) *Index {
	t.Helper()
	dir := t.TempDir()
	s := storetest.Open(t, dir)
	storetest.Put(t, s, reports...)
	ix := open(t, dir, s)
	t.Cleanup(func() { storetest.Must(t, ix.Close()) })
	storetest.Must(t, ix.CatchUp(t.Context()))
	return ix
}

func ask(t testing.TB, ix *Index, q Question) *Answer {
	t.Helper()
	a, err := ix.Match(t.Context(), q)
	storetest.Must(t, err)
	return a
}

func TestFollowTakesInAddedAndUpdatedReports(t *testing.T) {
	ix := indexOf(t)
	ctx, stop := context.WithCancel(t.Context())
	var following sync.WaitGroup
	following.Go(func() { ix.Follow(ctx) })
	defer following.Wait()
	defer stop()

	for _, step := range []struct {
		body string
		want rank.Verdict
	}{{sample(t, "voucher"), rank.Known}, {sample(t, "ledger"), rank.New}} {
		storetest.Put(t, ix.store, report("1", "It broke", step.body))
		storetest.Must(t, ix.Await(ctx))
		if a := ask(t, ix, Question{Text: sample(t, "voucher")}); a.Verdict != step.want || a.Reports != 1 || a.Pending != 0 {
			t.Errorf("got %s among %d reports with %d pending, want %s", a.Verdict, a.Reports, a.Pending, step.want)
		}
	}
}

func TestDamagedReportDoesNotHoldUpTheOthers(t *testing.T) {
	dir := t.TempDir()
	s := storetest.Open(t, dir)
	storetest.Put(t, s, report("1", "Damaged", ""), report("2", "Checkout breaks", sample(t, "voucher")))
	storetest.Exec(t, dir, `UPDATE reports SET content = $1 WHERE id = '1'`, []byte{0})

	ix := open(t, dir, s)
	defer ix.Close()
	storetest.Must(t, ix.CatchUp(t.Context()))
	if a := ask(t, ix, Question{Text: sample(t, "voucher")}); a.Verdict != rank.Known || !ix.Ready() {
		t.Errorf("got %s, ready: %v", a.Verdict, ix.Ready())
	}
}

func TestReopening(t *testing.T) {
	for _, c := range []struct {
		name   string
		damage func(index string) error
		ready  bool
	}{
		{"intact", func(string) error { return nil }, true},
		{"deleted", os.RemoveAll, false},
		{"of another version", func(index string) error { return os.Rename(index, filepath.Join(filepath.Dir(index), "v5")) }, false},
		{"unreadable", func(index string) error { return os.WriteFile(filepath.Join(index, "index_meta.json"), nil, 0o600) }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			s := storetest.Open(t, dir)
			storetest.Put(t, s, report("1", "Voucher lapses", sample(t, "voucher")))
			ix := openIn(t, dir, nil, s)
			storetest.Must(t, ix.CatchUp(t.Context()))
			if _, err := Open(t.Context(), dir, nil, s, ix.log); !errors.Is(err, ErrBusy) {
				t.Errorf("a second Open gave %v, want ErrBusy", err)
			}
			storetest.Must(t, ix.Close())
			versions, _ := filepath.Glob(filepath.Join(dir, "index", "*"))
			storetest.Must(t, c.damage(versions[0]))

			ix = openIn(t, dir, nil, s)
			defer ix.Close()
			if ix.Ready() != c.ready {
				t.Errorf("ready: %v, want %v", ix.Ready(), c.ready)
			}
			wantFolders(t, dir, 1)
			storetest.Must(t, ix.CatchUp(t.Context()))
			if a := ask(t, ix, Question{Title: "the voucher lapses"}); !ix.Ready() || len(a.Matches) != 1 {
				t.Errorf("after catching up: ready %v, %d matches", ix.Ready(), len(a.Matches))
			}
		})
	}
}
