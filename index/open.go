package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/seenit-kb/seenit/index/engine/embedded"
	"github.com/seenit-kb/seenit/index/engine/opensearch"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store"
)

// Cluster says how to reach OpenSearch.
type Cluster = opensearch.Cluster

// Folder is where the data folder dir has its index, unless that is in a cluster.
func Folder(dir string) string { return filepath.Join(dir, "index") }

// Open opens the index in a cluster or, if that is nil, in the data folder dir. One that
// is missing, damaged or made from another database is started anew, and those of other
// versions are deleted. It may lag behind the store until CatchUp or Follow has run.
//
// If the database's index is kept elsewhere, none is started: CatchUp then fails with
// an ErrElsewhere, and Follow moves the index here.
func Open(ctx context.Context, dir string, cluster *Cluster, s *store.Store, log *slog.Logger) (*Index, error) {
	ix, err := Inspect(ctx, dir, cluster, s, log)
	if err != nil {
		return nil, err
	}
	if err := ix.start(ctx); err != nil {
		return nil, ix.failToOpen(err)
	}
	return ix, nil
}

// Inspect opens the index as it is, and neither creates nor deletes any. The result is fit only for Check.
func Inspect(ctx context.Context, dir string, cluster *Cluster, s *store.Store, log *slog.Logger) (*Index, error) {
	ix := &Index{
		KeepSightings: DefaultKeepSightings, store: s, shared: cluster != nil, log: log, sightings: s.NewSightingQueue(),
		wake: make(chan struct{}, 1), splitters: make(chan *terms.Splitter, 2), searches: newSearchLimits(),
	}
	if err := ix.open(ctx, dir, cluster); err != nil {
		return nil, ix.failToOpen(err)
	}
	return ix, nil
}

func (ix *Index) failToOpen(cause error) error {
	return errors.Join(fmt.Errorf("open the index: %w", store.NameFull(cause)), ix.Close())
}

func (ix *Index) open(ctx context.Context, dir string, cluster *Cluster) (err error) {
	if ix.Model, err = ModelIn(dir); err != nil {
		return err
	}
	latest, err := ix.store.LatestChange(ctx)
	if err != nil {
		return err
	}
	ix.target.Store(latest)
	if ix.shared {
		return ix.openShared(ctx, *cluster)
	}
	return ix.openEmbedded(ctx, dir)
}

func (ix *Index) openEmbedded(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ix.lock = flock.New(filepath.Join(dir, "index.lock"))
	if locked, err := ix.lock.TryLock(); !locked {
		return cmp.Or(err, ErrBusy)
	}
	folder, err := filepath.Abs(Folder(dir))
	if err != nil {
		return err
	}
	local, damage := embedded.Open(folder, version)
	if damage != nil {
		ix.discard(ctx, fmt.Errorf("the index was damaged: %w", damage))
	}
	ix.engine, ix.place = local, store.Place{Folder: folder, Version: version}
	return nil
}

func (ix *Index) openShared(ctx context.Context, cluster Cluster) error {
	installation, err := ix.store.Installation(ctx)
	if err != nil {
		return err
	}
	shared, err := opensearch.Open(ctx, cluster, installation, version)
	if err != nil {
		return err
	}
	ix.engine, ix.place = shared, store.Place{Prefix: cluster.Prefix, Version: version}
	return nil
}

// start sees to it that there is an index from the first question on, unless that is for later or for another replica.
func (ix *Index) start(ctx context.Context) error {
	err := ix.tryPrepare(ctx)
	switch {
	case ix.shared && (errors.Is(err, store.ErrConflict) || errors.Is(err, ErrAway) || errors.Is(err, ErrElsewhere)):
		err = nil
	case errors.Is(err, store.ErrConflict):
		err = errIndexedElsewhere
	case errors.Is(err, ErrElsewhere): // any index in the folder is from before the move
		err = ix.engine.Drop(ctx)
	}
	if err != nil {
		return err
	}
	return ix.observe(ctx)
}

func (ix *Index) tryPrepare(ctx context.Context) error {
	return ix.store.Exclusively(ctx, indexingJob, func(ctx context.Context) error {
		if _, _, err := ix.prepare(ctx); err != nil {
			return err
		}
		return ix.engine.Tidy(ctx)
	})
}
