package seeds

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// isRereadDue reports whether a reread must begin now to end within a day of the last one's start,
// if it takes as long as that one. The slack lets a sync that runs once a day begin a reread every time.
func isRereadDue(last *store.Reread) bool {
	const slack = 4 * time.Hour
	return !last.IsUnderWay() && time.Since(last.Started) >= store.RereadWithin-slack-last.Finished.Sub(last.Started)
}

// beginReread begins a reread if one is due or requested. A first sync lists every bug anyway, so it needs no second listing.
func (p *pull) beginReread(ctx context.Context) error {
	progress := &p.source.Progress
	wanted, err := p.store.TakeRereadRequest(ctx, p.source.Name)
	if wanted || isRereadDue(&progress.Reread) {
		progress.Reread = store.Reread{Started: time.Now().UTC(), Listed: progress.Cursor.IsZero()}
	}
	return err
}

// reread continues reading all bugs again, which finds those that were hidden or deleted without a new
// update time. It reads the list first, since that gives many bugs for one request.
func (p *pull) reread(ctx context.Context) error {
	pass := &p.source.Progress.Reread
	if !pass.Listed {
		if err := p.rereadList(ctx); err != nil {
			return err
		}
	}
	ids, err := p.unchecked(ctx, pass.Started)
	if err != nil {
		return err
	}
	if err := inBatches(p.fetchEach(ctx, ids), func(batch []fetchResult) error { return p.ingestReread(ctx, batch) }); err != nil {
		return err
	}
	troubled, err := p.store.Troubled(ctx, p.source)
	if err != nil {
		return err
	}
	for _, w := range troubled {
		if w.IsInDoubt() {
			p.vanished = append(p.vanished, w.ID)
		}
	}
	if err := p.verifyVanished(ctx); err != nil {
		return err
	}
	pass.Finished = time.Now().UTC()
	return nil
}

// rereadList reads the tracker's list from the reread's cursor. It gives up the list if a run makes no progress, as when
// more bugs share one update time than the rate limit lets it read. The rest are then fetched one by one.
func (p *pull) rereadList(ctx context.Context) error {
	pass := &p.source.Progress.Reread
	from, read := pass.Cursor, false
	err := inBatches(p.changes(ctx, from), func(batch []fetchResult) error {
		if err := p.ingestReread(ctx, batch); err != nil {
			return err
		}
		for _, r := range batch {
			read = true
			if r.Updated.After(pass.Cursor) {
				pass.Cursor = r.Updated.UTC()
			}
		}
		return p.saveProgress(ctx)
	})
	_, isTrackerError := errors.AsType[TrackerError](err)
	stuck := isTrackerError && pass.Cursor.Equal(from) && (read || remote.LimitedUntil(err).IsZero())
	pass.Listed = err == nil || stuck
	return err
}

// ingestReread stores the results for the bugs that the reread has not checked yet, since the others may be
// older than what is stored. It then runs any incremental sync that is due.
func (p *pull) ingestReread(ctx context.Context, batch []fetchResult) error {
	if err := (&ingestion{pull: p, since: p.source.Progress.Reread.Started}).run(ctx, batch); err != nil {
		return err
	}
	p.vanished = nil // reread verifies them together, once it knows how many there are
	return p.runDueSync(ctx)
}

// runDueSync interrupts a reread for an incremental sync or for pending fetches. A source without a
// schedule gets the default one, since no other sync of it can start during the reread.
func (p *pull) runDueSync(ctx context.Context) error {
	src, err := p.store.Source(ctx, p.source.Name)
	if err != nil {
		return err
	}
	interval := time.Duration(cmp.Or(src.Minutes, store.DefaultSourceOptions().Minutes)) * time.Minute
	switch {
	case src.Wanted || time.Since(p.source.Progress.Finished) >= interval:
		return p.syncIncrementally(ctx)
	case src.HasPendingFetch:
		return p.fetchPending(ctx)
	}
	return nil
}
