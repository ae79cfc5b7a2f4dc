package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

var errForeign = errors.New("the index was not made from this database as it now is")

// liveTurn is how long the live index may take in what is new before a rebuild goes on.
const liveTurn = 5 * time.Second

// advance brings the engine up to date or, if it cannot be, at least what is derived
// from reports. It returns how many changes the newest index took in. The caller has the indexingJob.
func (ix *Index) advance(ctx context.Context) (applied int64, err error) {
	ix.following.Lock()
	defer ix.following.Unlock()
	if ix.Degraded() {
		return 0, ix.deriveAlone(ctx)
	}
	for {
		applied, err = ix.feedEngine(ctx)
		if errors.Is(err, ErrAway) {
			return applied, errors.Join(err, ix.observe(ctx), ix.deriveAlone(ctx))
		}
		if !errors.Is(err, store.ErrConflict) { // else a rebuild was asked for meanwhile
			return applied, err
		}
	}
}

// deriveAlone keeps new reports matchable by their signatures.
func (ix *Index) deriveAlone(ctx context.Context) error {
	indexing, err := ix.store.Indexing(ctx)
	if err != nil {
		return err
	}
	_, err = ix.run(ctx, pass{from: indexing.Derived, index: func(_ context.Context, b *batch) error {
		if ix.Degraded() {
			ix.moveTo(b.position)
		}
		return nil
	}})
	return err
}

func (ix *Index) feedEngine(ctx context.Context) (applied int64, err error) {
	indexing, builds, err := ix.prepare(ctx)
	if err != nil {
		return 0, err
	}
	newest := cmp.Or(builds.Next, builds.Live)
	from := newest.Checkpoint.Position()
	if builds.Next != nil {
		err = ix.buildBeside(ctx, indexing.Generation, builds)
	} else {
		_, err = ix.run(ctx, pass{from: from, index: ix.toLive(ix.feeder(indexing.Generation, builds.Live, ix.store.NextCheckpoint))})
	}
	if err == nil && indexing.Built < indexing.Generation {
		// The rebuild is not done while the files of the old index are there, with words that may be redacted now.
		err = ix.engine.Tidy(ctx)
		if err == nil {
			err = ix.store.FinishRebuild(ctx, indexing.Generation)
		}
	}
	return newest.Checkpoint.Position() - from, err
}

// checkpointer records in the database that an index is about to move to a position.
type checkpointer func(ctx context.Context, generation int64, from store.Checkpoint, position int64) (store.Checkpoint, error)

// feeder returns what adds batches to one of the engine's indexes.
func (ix *Index) feeder(generation int64, build *engine.Build, next checkpointer) feed {
	return func(ctx context.Context, b *batch) error {
		checkpoint, err := next(ctx, generation, build.Checkpoint, b.position)
		if err != nil {
			return err
		}
		return ix.apply(ctx, build, b, checkpoint)
	}
}

// toLive notes, after each batch that the live index was fed, that it can be matched.
func (ix *Index) toLive(add feed) feed {
	return func(ctx context.Context, b *batch) error {
		err := add(ctx, b)
		if err == nil {
			ix.moveTo(b.position)
		}
		return err
	}
}

// buildBeside fills the next index and publishes it. Until then it gives way to the
// live one whenever there is a change, so that new reports can be matched all along.
func (ix *Index) buildBeside(ctx context.Context, generation int64, builds engine.Builds) error {
	live, next := builds.Live, builds.Next
	var liveIsBehind func(context.Context) bool
	if live.Name != next.Name {
		liveIsBehind = func(ctx context.Context) bool {
			latest, err := ix.store.LatestChange(ctx)
			return err != nil || latest > live.Checkpoint.Position()
		}
	}
	for finished := false; !finished; {
		if liveIsBehind != nil {
			if err := ix.feedOutgoing(ctx, generation, live); err != nil {
				return err
			}
		}
		var err error
		finished, err = ix.run(ctx, pass{next.Checkpoint.Position(), liveIsBehind, ix.feeder(generation, next, ix.store.NextCheckpoint)})
		if err != nil {
			return err
		}
	}
	if err := ix.engine.Publish(ctx, next); err != nil {
		return err
	}
	ix.log.InfoContext(ctx, "the rebuilt index is in use", "index", next.Name)
	ix.moveTo(next.Checkpoint.Position())
	return nil
}

// feedOutgoing gives the live index its turn during a rebuild.
func (ix *Index) feedOutgoing(ctx context.Context, generation int64, live *engine.Build) error {
	end := time.Now().Add(liveTurn)
	_, err := ix.run(ctx, pass{
		from:  live.Checkpoint.Position(),
		yield: func(context.Context) bool { return time.Now().After(end) },
		index: ix.toLive(ix.feeder(generation, live, ix.store.NextOutgoingCheckpoint)),
	})
	return err
}

// prepare returns the engine's indexes, after starting a new one unless they follow
// from this database. The caller has the indexingJob.
func (ix *Index) prepare(ctx context.Context) (indexing store.Indexing, builds engine.Builds, err error) {
	if indexing, err = ix.store.Indexing(ctx); err != nil {
		return indexing, builds, err
	}
	if builds, err = ix.engine.Builds(ctx); err != nil {
		return indexing, builds, err
	}
	if err := ix.settle(ctx, indexing); err != nil {
		return indexing, builds, err
	}
	if builds.FollowFrom(indexing) {
		return indexing, builds, nil
	}
	if err := ix.keepOrDrop(ctx, indexing, builds.Live); err != nil {
		return indexing, builds, err
	}
	if err = ix.engine.Begin(ctx); err == nil {
		builds, err = ix.engine.Builds(ctx)
	}
	if err == nil && builds.Live == nil {
		err = errors.New("the new index is gone")
	}
	return indexing, builds, err
}

// keepOrDrop deletes the live index, which may be nil, unless it can be relied on until its successor is whole.
func (ix *Index) keepOrDrop(ctx context.Context, indexing store.Indexing, live *engine.Build) error {
	switch {
	case live == nil:
	case !indexing.Outgoing(live.Checkpoint):
		ix.discard(ctx, errForeign)
	default:
		_, damage := ix.engine.Verify(ctx)
		if damage == nil {
			ix.log.InfoContext(ctx, "the index will be rebuilt", "generation", indexing.Generation)
			return nil
		}
		if errors.Is(damage, ErrAway) || ctx.Err() != nil {
			return damage
		}
		ix.discard(ctx, fmt.Errorf("the index was damaged: %w", damage))
	}
	ix.moveTo(0) // reports count as pending before they are gone
	return ix.engine.Drop(ctx)
}

func (ix *Index) discard(ctx context.Context, cause error) {
	ix.discarded = cause
	ix.log.WarnContext(ctx, "the index will be rebuilt", "cause", cause)
}
