package index

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/seenit-kb/seenit/store"
)

const (
	// indexingJob is done by one process at a time.
	indexingJob  = "indexing"
	pollInterval = 250 * time.Millisecond
	retryDelay   = 5 * time.Second
)

// Follow keeps the index caught up until ctx ends, or stands by while another replica
// does. It polls, because the changes may come from another process. A failure is
// logged and tried again.
func (ix *Index) Follow(ctx context.Context) {
	ix.movable.Store(true)
	ix.stopped.Store(false)
	var chores sync.WaitGroup
	defer chores.Wait()
	chores.Go(func() { ix.keepHouse(ctx) })
	chores.Go(func() {
		<-ctx.Done()
		ix.stopped.Store(true)
	})
	if ix.shared {
		chores.Go(func() { ix.watch(ctx) })
	}
	for delay := time.Duration(0); pause(ctx, delay, ix.wake); {
		err := ix.store.Exclusively(ctx, indexingJob, ix.lead)
		switch {
		case ix.Degraded() && (err == nil || errors.Is(err, ErrAway) || errors.Is(err, store.ErrConflict)):
			delay = pollInterval
		case err == nil || errors.Is(err, store.ErrConflict) || ctx.Err() != nil:
			delay = time.Second
		default:
			ix.log.ErrorContext(ctx, "indexing failed, and will be tried again", "error", err)
			ix.failure.Store(&err)
			delay = retryDelay
		}
	}
}

// lead indexes for as long as this process has the job. It gives that up after a failure,
// and after each pass while the engine is away, since another replica may fare better.
func (ix *Index) lead(ctx context.Context) error {
	if ix.shared && !ix.Degraded() {
		ix.log.InfoContext(ctx, "this replica does the indexing")
	}
	var chores sync.WaitGroup
	defer chores.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for delay := time.Duration(0); pause(ctx, delay, ix.wake); delay = pollInterval {
		applied, err := ix.advance(ctx)
		if err != nil || ix.Degraded() {
			return err
		}
		// A bulk load leaves the index in many pieces, and each term is looked up in each.
		if applied > 2*batchSize && applied > ix.position.Load()/5 {
			chores.Go(func() {
				if err := ix.engine.Compact(ctx); err != nil && ctx.Err() == nil {
					ix.log.DebugContext(ctx, "the index was not compacted", "error", err)
				}
			})
		}
	}
	return context.Cause(ctx)
}

// pause waits for a time or to be woken, and reports whether ctx goes on.
func pause(ctx context.Context, delay time.Duration, wake <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(delay):
	}
	return ctx.Err() == nil
}

// CatchUp indexes every change that the store has, from the first if a rebuild was
// asked for. If another process is indexing, it waits until they can be matched. After
// an ErrAway they can be, by their signatures.
func (ix *Index) CatchUp(ctx context.Context) error {
	indexing, err := ix.store.Indexing(ctx)
	if err == nil && !ix.movable.Load() {
		err = misplaced(indexing, ix.place)
	}
	if err != nil {
		return err
	}
	latest, err := ix.store.LatestChange(ctx)
	for lastKept := time.Now(); err == nil; {
		if err = ix.observe(ctx); err != nil {
			break
		}
		err = ix.store.Exclusively(ctx, indexingJob, func(ctx context.Context) error {
			_, err := ix.advance(ctx)
			return err
		})
		if !errors.Is(err, store.ErrConflict) {
			break
		}
		if err = nil; ix.position.Load() >= latest {
			break
		}
		if !ix.abandoned(ctx) {
			lastKept = time.Now()
		} else if time.Since(lastKept) > 2*retryDelay { // whoever indexes would have started one here by now
			return errIndexedElsewhere
		}
		if !pause(ctx, pollInterval, nil) {
			return ctx.Err()
		}
	}
	return cmp.Or(err, ix.absence())
}

// abandoned reports whether the engine is known to have no index that follows from the database.
func (ix *Index) abandoned(ctx context.Context) bool {
	builds, err := ix.engine.Builds(ctx)
	if err != nil {
		return false
	}
	indexing, err := ix.store.Indexing(ctx)
	return err == nil && !builds.FollowFrom(indexing)
}
