package index

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrStopped is returned by Await once Follow has been told to end.
var ErrStopped = errors.New("indexing has stopped, since the server is shutting down")

// Await returns once Follow has made what is stored now matchable. If it cannot, the
// error is ErrStopped, that of ctx, or the one with which indexing failed meanwhile.
func (ix *Index) Await(ctx context.Context) error {
	latest, err := ix.store.LatestChange(ctx)
	if err != nil {
		return err
	}
	return ix.awaitChange(ctx, latest)
}

func (ix *Index) awaitChange(ctx context.Context, change int64) error {
	if ix.position.Load() >= change {
		return nil
	}
	earlier := ix.failure.Load() // its cause may be gone, and waking Follow makes it try again
	select {
	case ix.wake <- struct{}{}:
	default:
	}
	for pause(ctx, 10*time.Millisecond, nil) {
		switch failure := ix.failure.Load(); {
		case ix.position.Load() >= change:
			return nil
		case ix.stopped.Load():
			return ErrStopped
		case failure != earlier:
			return fmt.Errorf("indexing cannot go on: %w", *failure)
		}
	}
	return ctx.Err()
}

// AwaitBriefly gives the index a moment to take in a few changes that were just made. It
// does not wait where that cannot help: behind a bulk import or a first build, or when
// the index has not moved since the last wait was in vain.
func (ix *Index) AwaitBriefly(ctx context.Context) error {
	const few, moment = 250, time.Second
	latest, err := ix.store.LatestChange(ctx)
	if err != nil {
		return err
	}
	position, stuck := ix.position.Load(), ix.stuckAt.Load()
	if position >= latest || latest-position > few || (stuck != nil && *stuck == position) {
		return nil
	}
	patience, cancel := context.WithTimeout(ctx, moment)
	defer cancel()
	if ix.awaitChange(patience, latest) != nil && ctx.Err() == nil {
		ix.stuckAt.Store(&position)
	}
	return ctx.Err()
}
