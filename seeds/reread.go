package seeds

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// isRereadDue reports whether a pass that takes as long as the last must begin now to end within
// a day of that one's start. The slack lets a sync that runs once a day begin a pass every time.
func isRereadDue(last *store.Reread) bool {
	const slack = 4 * time.Hour
	return !last.IsUnderWay() && time.Since(last.Started) >= store.RereadWithin-slack-last.Finished.Sub(last.Started)
}

// beginReread begins a pass if one is due or wanted. The first sync reads the whole list for it.
func (p *pull) beginReread(ctx context.Context) error {
	progress := &p.source.Progress
	wanted, err := p.store.TakeRereadRequest(ctx, p.source.Name)
	if wanted || isRereadDue(&progress.Reread) {
		progress.Reread = store.Reread{Started: time.Now().UTC(), Listed: progress.Cursor.IsZero()}
	}
	return err
}

// reread goes on with the pass over all bugs, which finds what was hidden or deleted without a
// change to its time. It reads the list first, since that gives many bugs for one request.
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
	if err := inBatches(p.each(ctx, ids), func(batch []reading) error { return p.takeReread(ctx, batch) }); err != nil {
		return err
	}
	troubled, err := p.store.Troubled(ctx, p.source)
	if err != nil {
		return err
	}
	for _, w := range troubled {
		if w.IsInDoubt() {
			p.doubts = append(p.doubts, w.ID)
		}
	}
	if err := p.settle(ctx); err != nil {
		return err
	}
	pass.Finished = time.Now().UTC()
	return nil
}

// rereadList gives up a list in which a run gets no further, as when more bugs share
// one time than a rate limit lets it read. The rest are then asked for one by one.
func (p *pull) rereadList(ctx context.Context) error {
	pass := &p.source.Progress.Reread
	from, read := pass.Cursor, false
	err := inBatches(p.changes(ctx, from), func(batch []reading) error {
		if err := p.takeReread(ctx, batch); err != nil {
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
	_, isTrackers := errors.AsType[TrackerError](err)
	stuck := isTrackers && pass.Cursor.Equal(from) && (read || remote.LimitedUntil(err).IsZero())
	pass.Listed = err == nil || stuck
	return err
}

// takeReread stores the readings of the bugs that the pass has not checked yet, since the others may be
// older than what is stored. It then lets any ordinary sync go first.
func (p *pull) takeReread(ctx context.Context, batch []reading) error {
	var unchecked []reading
	for _, r := range batch {
		w, err := p.store.Watched(ctx, p.source.Name, r.ID)
		if err != nil {
			return err
		}
		if w.Checked.Before(p.source.Progress.Reread.Started) {
			unchecked = append(unchecked, r)
		}
	}
	if err := p.take(ctx, unchecked); err != nil {
		return err
	}
	p.doubts = nil // they are settled together, when it is known how many there are
	return p.giveWay(ctx)
}

// giveWay runs the ordinary sync if it is due, wanted or woken. A source without a
// schedule gets the default one, since no other sync of it can start meanwhile.
func (p *pull) giveWay(ctx context.Context) error {
	src, err := p.store.Source(ctx, p.source.Name)
	if err != nil {
		return err
	}
	interval := time.Duration(cmp.Or(src.Minutes, store.DefaultSourceOptions().Minutes)) * time.Minute
	switch {
	case src.Wanted || time.Since(p.source.Progress.Finished) >= interval:
		return p.pullNews(ctx)
	case src.HasPendingFetch:
		return p.fetchPending(ctx)
	}
	return nil
}
