package index

import (
	"context"
	"errors"

	"github.com/seenit-kb/seenit/index/engine"
)

// ErrAway is the error of whatever cannot be done without OpenSearch, while that is away.
var ErrAway = engine.ErrAway

// Ready reports whether everything that was stored at Open can be matched, or once could.
// It stays so through a rebuild, or a load balancer would hide the pages that tell of that.
func (ix *Index) Ready() bool { return ix.position.Load() >= ix.target.Load() }

// Pending returns the number of stored or deleted reports that cannot be matched yet.
func (ix *Index) Pending(ctx context.Context) (int, error) {
	return ix.store.CountChanges(ctx, ix.position.Load())
}

// Degraded reports whether the search engine is away, so that pastes are matched by rules and signatures alone.
func (ix *Index) Degraded() bool { return ix.absence() != nil }

// absence returns the ErrAway that was last observed, or nil.
func (ix *Index) absence() error {
	if cause := ix.away.Load(); cause != nil {
		return *cause
	}
	return nil
}

func (ix *Index) moveTo(position int64) {
	if ix.position.Store(position); ix.Ready() {
		ix.target.Store(0)
	}
}

// watch keeps up with an engine that other processes write to, and that may go away.
func (ix *Index) watch(ctx context.Context) {
	for pause(ctx, pollInterval, nil) {
		if err := ix.observe(ctx); err != nil {
			ix.log.DebugContext(ctx, "the state of indexing is unknown", "error", err)
		}
	}
}

// observe finds out whether the engine is there, and what can be matched.
func (ix *Index) observe(ctx context.Context) error {
	builds, err := ix.engine.Builds(ctx)
	if errors.Is(err, ErrAway) {
		if ix.away.Swap(new(err)) == nil {
			ix.log.WarnContext(ctx, "matching is degraded", "cause", err)
		}
		indexing, err := ix.store.Indexing(ctx)
		if err == nil {
			ix.moveTo(indexing.Derived)
		}
		return err
	} else if err != nil {
		return err
	}
	ix.moveTo(builds.Position())
	if ix.away.Swap(nil) != nil {
		ix.log.InfoContext(ctx, "the search engine is back")
	}
	return nil
}
