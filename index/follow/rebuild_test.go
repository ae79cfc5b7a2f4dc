package follow_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/engine/searchtest"
	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// fill stores and indexes reports in a data folder, and closes it.
func fill(t *testing.T, dir string, reports ...store.Report) {
	t.Helper()
	s := storetest.Open(t, dir)
	storetest.Put(t, s, reports...)
	ix := indextest.OpenIn(t, dir, nil, s)
	storetest.Must(t, errors.Join(ix.Follower.CatchUp(t.Context()), ix.Close(), s.Close()))
}

// spoil rewrites the index's files that match a pattern, or with nil content deletes them.
func spoil(t *testing.T, dir, pattern string, change func([]byte) []byte) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "index", "*", "store", pattern))
	if len(paths) == 0 {
		t.Fatalf("the index has no %s", pattern)
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		storetest.Must(t, err)
		if content = change(content); content == nil {
			storetest.Must(t, os.Remove(path))
		} else {
			storetest.Must(t, os.WriteFile(path, content, 0o600))
		}
	}
}

func wantFault(t *testing.T, ix *index.Index, phrase string) {
	t.Helper()
	c, err := ix.Follower.Check(t.Context())
	storetest.Must(t, err)
	if phrase == "" && len(c.Faults) > 0 || phrase != "" && (len(c.Faults) == 0 || !strings.Contains(c.Faults[0].Problem, phrase)) {
		t.Errorf("the faults are %v, want %q", c.Faults, phrase)
	}
}

// wantRebuild opens a data folder of so many reports, one of them about a voucher, whose index is of no use.
func wantRebuild(t *testing.T, dir string, reports int, cause string) {
	t.Helper()
	ix, q := indextest.OpenIn(t, dir, nil, storetest.Open(t, dir)), index.Question{Title: "the voucher lapses"}
	defer ix.Close()
	if a := indextest.Ask(t, ix, q); ix.Follower.Ready() || a.Pending != reports {
		t.Errorf("at first: ready %v, %d pending", ix.Follower.Ready(), a.Pending)
	}
	wantFault(t, ix, cause)
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	if a := indextest.Ask(t, ix, q); a.Pending != 0 || a.Reports != reports || len(a.Matches) != 1 {
		t.Errorf("after catching up: %d pending, %d reports, %d matches", a.Pending, a.Reports, len(a.Matches))
	}
	wantFault(t, ix, "")
}

func flipBit(b []byte) []byte { b[len(b)/2] ^= 1; return b }

func TestDamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	metaPages := 2 * os.Getpagesize()
	for _, c := range []struct {
		name, pattern string
		change        func([]byte) []byte
	}{
		{"root truncated", "root.bolt", func(b []byte) []byte { return b[:metaPages] }},
		{"root empty", "root.bolt", func(b []byte) []byte { return b[:0] }},
		{"root missing", "root.bolt", func([]byte) []byte { return nil }},
		{"root's pages zeroed", "root.bolt", func(b []byte) []byte { clear(b[metaPages:]); return b }},
		{"segment zeroed in part", "*.zap", func(b []byte) []byte { clear(b[len(b)/4 : len(b)/2]); return b }},
		{"segment with a flipped bit", "*.zap", flipBit},
		{"segment truncated", "*.zap", func(b []byte) []byte { return b[:len(b)/2] }},
		{"segment empty", "*.zap", func(b []byte) []byte { return b[:0] }},
		{"segment missing", "*.zap", func([]byte) []byte { return nil }},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			fill(t, dir, indextest.Report("1", "Voucher lapses", indextest.Sample(t, "voucher")))
			spoil(t, dir, c.pattern, c.change)
			wantRebuild(t, dir, 1, "damaged")
		})
	}
}

func TestSegmentThatACrashLeftUnfinishedIsNoDamage(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	fill(t, dir, indextest.Report("1", "Voucher lapses", ""))
	stores, _ := filepath.Glob(filepath.Join(dir, "index", "*", "store"))
	storetest.Must(t, os.WriteFile(filepath.Join(stores[0], "0000000000ff.zap"), []byte("half"), 0o600))
	ix := indextest.OpenIn(t, dir, nil, storetest.Open(t, dir))
	defer ix.Close()
	if !ix.Follower.Ready() {
		t.Errorf("the index was discarded: %v", ix.Follower.Discarded())
	}
}

func TestIndexOfAnotherHistoryIsRebuilt(t *testing.T) {
	t.Setenv("SEENIT_TEST_DATABASE", "") // it swaps SQLite's files
	for _, name := range []string{"another database", "an older copy that was written to", "an older copy that is to be reindexed"} {
		t.Run(name, func(t *testing.T) {
			dir, other, first := t.TempDir(), t.TempDir(), indextest.Report("1", "Till jams", "")
			fill(t, dir, first)
			if name != "another database" {
				_, err := store.Backup(t.Context(), dir, filepath.Join(other, "seenit.db"))
				storetest.Must(t, err)
			}
			fill(t, dir, indextest.Report("2", "Ledger drifts", ""))
			fill(t, other, first, indextest.Report("2", "Voucher lapses", ""))
			_, _, err := store.Restore(t.Context(), dir, filepath.Join(other, "seenit.db"), true)
			storetest.Must(t, err)
			if strings.HasSuffix(name, "reindexed") {
				_, err := storetest.Open(t, dir).RequestRebuild(t.Context())
				storetest.Must(t, err)
			}
			wantRebuild(t, dir, 2, "not made from this database")
		})
	}
}

func TestAnswersDuringRebuildsAreWhole(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t, indextest.Report("1", "Voucher lapses", indextest.Sample(t, "voucher")))
	ctx, stop := context.WithCancel(t.Context())
	var rebuilding sync.WaitGroup
	defer rebuilding.Wait()
	defer stop()
	rebuilding.Go(func() {
		defer stop()
		for range 10 {
			_, err := ix.Store.RequestRebuild(ctx)
			if err = errors.Join(err, ix.Follower.CatchUp(ctx)); err != nil {
				t.Error(err)
			}
		}
	})
	for ctx.Err() == nil {
		if a := indextest.Ask(t, ix, index.Question{Title: "the voucher lapses"}); a.Verdict == rank.New || a.Pending > 0 || a.Degraded || !ix.Follower.Ready() {
			t.Fatalf("got %+v, ready: %v", a, ix.Follower.Ready())
		}
	}
}

// tamper changes the live index, and not its checkpoint.
func tamper(t *testing.T, ix *index.Index, b *engine.Batch) {
	t.Helper()
	builds, err := ix.Follower.RawEngine().Builds(t.Context())
	storetest.Must(t, err)
	b.Checkpoint = builds.Live.Checkpoint
	storetest.Must(t, ix.Follower.RawEngine().Apply(t.Context(), builds.Live, b))
}

func TestCheckFindsWhatARebuildMends(t *testing.T) {
	t.Parallel()
	inSQL := func(statement string, args ...any) func(*testing.T, string, *index.Index) {
		return func(t *testing.T, dir string, _ *index.Index) { storetest.Exec(t, dir, statement, args...) }
	}
	for phrase, harm := range map[string]func(*testing.T, string, *index.Index){
		"wrong count": inSQL(`UPDATE signatures SET reports = 9`),
		"not listed":  inSQL(`DELETE FROM signatures`),
		"out of date": inSQL(`UPDATE analyses SET digest = $1`, []byte{0}),
		"lacks": func(t *testing.T, _ string, ix *index.Index) {
			tamper(t, ix, &engine.Batch{Deleted: []store.Num{1}})
		},
		"not stored": func(t *testing.T, _ string, ix *index.Index) {
			tamper(t, ix, &engine.Batch{Documents: []engine.Document{{Num: 99, Tracker: "shop"}}})
		},
	} {
		t.Run(phrase, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			fill(t, dir, indextest.Report("1", "Voucher lapses", indextest.Sample(t, "voucher")), indextest.Report("2", "Again", indextest.Sample(t, "voucher")), indextest.Report("3", "Gone", ""))
			ix := indextest.OpenIn(t, dir, nil, storetest.Open(t, dir))
			defer ix.Close()
			storetest.Must(t, ix.Store.DeleteReport(t.Context(), store.Key{Tracker: "shop", ID: "3"}))
			wantFault(t, ix, "")
			harm(t, dir, ix)
			wantFault(t, ix, phrase)
			_, err := ix.Store.RequestRebuild(t.Context())
			storetest.Must(t, errors.Join(err, ix.Follower.CatchUp(t.Context())))
			wantFault(t, ix, "")
		})
	}
}

func wantFolders(t *testing.T, dir string, count int) {
	t.Helper()
	if folders, err := os.ReadDir(follow.Folder(dir)); err != nil || len(folders) != count {
		t.Errorf("the index has the folders %v, with %v, want %d", folders, err, count)
	}
}

// watchedEngine calls before ahead of each write of a rebuild, which fails if before does.
type watchedEngine struct {
	engine.Engine
	before func() error
}

func watchEngine(ix *index.Index, before func() error) {
	ix.Follower.SetEngine(watchedEngine{ix.Follower.RawEngine(), before})
}

func (e watchedEngine) Begin(ctx context.Context) error {
	if err := e.before(); err != nil {
		return err
	}
	return e.Engine.Begin(ctx)
}

func (e watchedEngine) Apply(ctx context.Context, to *engine.Build, b *engine.Batch) error {
	if err := e.before(); err != nil {
		return err
	}
	return e.Engine.Apply(ctx, to, b)
}

func (e watchedEngine) Publish(ctx context.Context, next *engine.Build) error {
	if err := e.before(); err != nil {
		return err
	}
	return e.Engine.Publish(ctx, next)
}

func (e watchedEngine) Tidy(ctx context.Context) error {
	if err := e.before(); err != nil {
		return err
	}
	return e.Engine.Tidy(ctx)
}

func TestARebuildThatIsCutOffAtAnyStepKeepsAWholeIndex(t *testing.T) {
	t.Parallel()
	dir, errCut := t.TempDir(), errors.New("cut off")
	s := storetest.Open(t, dir)
	storetest.Put(t, s, indextest.Report("voucher", "Voucher lapses", ""))
	ix := indextest.Open(t, dir, s)
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	for step, cut := 0, errCut; cut != nil; step++ {
		_, err := s.RequestRebuild(t.Context())
		storetest.Must(t, err)
		storetest.Put(t, s, indextest.Report(strconv.Itoa(step), "Till jams", ""))
		left := step
		watchEngine(ix, func() error {
			if left--; left < 0 {
				return errCut
			}
			return nil
		})
		if cut = ix.Follower.CatchUp(t.Context()); cut != nil && !errors.Is(cut, errCut) {
			t.Fatal(cut)
		}
		storetest.Must(t, ix.Close())
		if step%2 == 1 { // someone asks again
			_, err := s.RequestRebuild(t.Context())
			storetest.Must(t, err)
		}

		ix = indextest.Open(t, dir, s)
		if a := indextest.Ask(t, ix, inWords); len(a.Matches) != 1 || a.Pending > 1 || a.Reports+a.Pending != step+2 || ix.Follower.Discarded() != nil {
			t.Errorf("after step %d: got %+v, discarded: %v", step, a, ix.Follower.Discarded())
		}
		wantFault(t, ix, "")
		storetest.Must(t, ix.Follower.CatchUp(t.Context()))
		wantFault(t, ix, "")
		if searchtest.Cluster(t) == nil {
			wantFolders(t, dir, 1)
		}
	}
	storetest.Must(t, ix.Close())
}

func TestNewReportsCanBeMatchedDuringARebuild(t *testing.T) {
	t.Parallel()
	reports := make([]store.Report, 3*follow.BatchSize+1)
	for i := range reports {
		reports[i] = indextest.Report(strconv.Itoa(i), "Till jams", "")
	}
	ix := indextest.Of(t, reports...)
	_, err := ix.Store.RequestRebuild(t.Context())
	storetest.Must(t, errors.Join(err, ix.Follower.TryPrepare(t.Context())))
	var added, matched bool
	watchEngine(ix, func() error {
		builds, err := ix.Follower.RawEngine().Builds(t.Context())
		if err != nil || builds.Next == nil {
			return err
		}
		if !added {
			added = true
			_, err := ix.Store.Put(t.Context(), storetest.Batch(indextest.Report("new", "Voucher lapses", "")))
			return err
		}
		a, err := ix.Matcher.Match(t.Context(), inWords)
		if err == nil && builds.Next.Checkpoint.Position() < int64(len(reports)) {
			matched = matched || (a.Pending == 0 && len(a.Matches) == 1)
		}
		return err
	})
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	if !matched {
		t.Error("the new report could not be matched before the rebuild came to it")
	}
	wantFault(t, ix, "")
}

func TestADamagedIndexIsNotKeptDuringARebuild(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	fill(t, dir, indextest.Report("1", "Voucher lapses", ""))
	ix := indextest.OpenIn(t, dir, nil, storetest.Open(t, dir))
	defer ix.Close()
	spoil(t, dir, "*.zap", flipBit)
	_, err := ix.Store.RequestRebuild(t.Context())
	storetest.Must(t, errors.Join(err, ix.Follower.TryPrepare(t.Context())))
	if a := indextest.Ask(t, ix, inWords); a.Reports != 0 || a.Pending != 1 {
		t.Errorf("got %+v", a)
	}
}

func wantInspectedFault(t *testing.T, dir string, cluster *engine.Cluster, s *store.Store, phrase string) {
	t.Helper()
	for range 2 { // the first check must not hide the fault from the second
		ix, err := index.Inspect(t.Context(), dir, cluster, s, slog.New(slog.DiscardHandler))
		storetest.Must(t, err)
		wantFault(t, ix, phrase)
		storetest.Must(t, ix.Close())
	}
}

func TestCheckFindsAnIndexThatIsOfNoUse(t *testing.T) {
	t.Parallel()
	for phrase, harm := range map[string]func(*testing.T, string){
		"missing":       func(t *testing.T, dir string) { storetest.Must(t, os.RemoveAll(follow.Folder(dir))) },
		"damaged":       func(t *testing.T, dir string) { spoil(t, dir, "*.zap", flipBit) },
		"not made from": func(t *testing.T, dir string) { storetest.Exec(t, dir, `UPDATE indexing SET latest = '1/other'`) },
		"--search-prefix shop": func(t *testing.T, dir string) {
			storetest.Exec(t, dir, `UPDATE indexing SET index_folder = '', index_prefix = 'shop'`)
		},
	} {
		t.Run(phrase, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			fill(t, dir, indextest.Report("1", "Voucher lapses", ""))
			harm(t, dir)
			wantInspectedFault(t, dir, nil, storetest.Open(t, dir), phrase)
		})
	}
}

func TestOnlyAServerOrAMoveTakesTheIndexFromElsewhere(t *testing.T) {
	t.Parallel()
	for name, take := range map[string]func(*testing.T, *index.Index) error{
		"server": func(t *testing.T, ix *index.Index) error {
			defer startFollowing(t, ix)()
			return ix.Follower.Await(t.Context())
		},
		"move": func(t *testing.T, ix *index.Index) error {
			return errors.Join(ix.Follower.Move(t.Context()), ix.Follower.CatchUp(t.Context()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			s := storetest.Open(t, dir)
			fill(t, dir, indextest.Report("1", "Voucher lapses", ""))
			storetest.Must(t, s.SetPlace(t.Context(), store.Place{Prefix: "shop", Version: analysis.Version}))
			ix := indextest.OpenIn(t, dir, nil, s)
			defer ix.Close()
			if err := ix.Follower.CatchUp(t.Context()); !errors.Is(err, follow.ErrElsewhere) {
				t.Errorf("catching up gave %v", err)
			}
			wantFolders(t, dir, 0)
			storetest.Must(t, take(t, ix))
			if a := indextest.Ask(t, ix, inWords); len(a.Matches) != 1 || follow.Locate(t.Context(), nil, s) != nil {
				t.Errorf("got %+v", a)
			}
		})
	}
}
