package follow_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestFollowTakesInAddedAndUpdatedReports(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t)
	ctx, stop := context.WithCancel(t.Context())
	var following sync.WaitGroup
	following.Go(func() { ix.Follower.Follow(ctx) })
	defer following.Wait()
	defer stop()

	for _, step := range []struct {
		body string
		want rank.Verdict
	}{{indextest.Sample(t, "voucher"), rank.Known}, {indextest.Sample(t, "ledger"), rank.New}} {
		storetest.Put(t, ix.Store, indextest.Report("1", "It broke", step.body))
		storetest.Must(t, ix.Follower.Await(ctx))
		if a := indextest.Ask(t, ix, index.Question{Text: indextest.Sample(t, "voucher")}); a.Verdict != step.want || a.Reports != 1 || a.Pending != 0 {
			t.Errorf("got %s among %d reports with %d pending, want %s", a.Verdict, a.Reports, a.Pending, step.want)
		}
	}
}

func TestDamagedReportDoesNotHoldUpTheOthers(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := storetest.Open(t, dir)
	storetest.Put(t, s, indextest.Report("1", "Damaged", ""), indextest.Report("2", "Checkout breaks", indextest.Sample(t, "voucher")))
	storetest.Exec(t, dir, `UPDATE reports SET content = $1 WHERE id = '1'`, []byte{0})

	ix := indextest.Open(t, dir, s)
	defer ix.Close()
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	if a := indextest.Ask(t, ix, index.Question{Text: indextest.Sample(t, "voucher")}); a.Verdict != rank.Known || !ix.Follower.Ready() {
		t.Errorf("got %s, ready: %v", a.Verdict, ix.Follower.Ready())
	}
}

func TestReopening(t *testing.T) {
	t.Parallel()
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
			t.Parallel()
			dir := t.TempDir()
			s := storetest.Open(t, dir)
			storetest.Put(t, s, indextest.Report("1", "Voucher lapses", indextest.Sample(t, "voucher")))
			ix := indextest.OpenIn(t, dir, nil, s)
			storetest.Must(t, ix.Follower.CatchUp(t.Context()))
			if _, err := index.Open(t.Context(), dir, nil, s, slog.New(slog.DiscardHandler)); !errors.Is(err, follow.ErrBusy) {
				t.Errorf("a second Open gave %v, want ErrBusy", err)
			}
			storetest.Must(t, ix.Close())
			versions, _ := filepath.Glob(filepath.Join(dir, "index", "*"))
			storetest.Must(t, c.damage(versions[0]))

			ix = indextest.OpenIn(t, dir, nil, s)
			defer ix.Close()
			if ix.Follower.Ready() != c.ready {
				t.Errorf("ready: %v, want %v", ix.Follower.Ready(), c.ready)
			}
			wantFolders(t, dir, 1)
			storetest.Must(t, ix.Follower.CatchUp(t.Context()))
			if a := indextest.Ask(t, ix, index.Question{Title: "the voucher lapses"}); !ix.Follower.Ready() || len(a.Matches) != 1 {
				t.Errorf("after catching up: ready %v, %d matches", ix.Follower.Ready(), len(a.Matches))
			}
		})
	}
}
