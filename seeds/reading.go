package seeds

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// reading is what a tracker answered for one bug: its records, or why there are none.
type reading struct {
	remote.Bug
	err error
	// listed is set if it came from the tracker's list.
	listed bool
}

func (r *reading) isMissing() bool { return errors.Is(r.err, store.ErrNotFound) }

func newReading(id string, bug remote.Bug, err error) reading {
	if err != nil {
		return reading{Bug: remote.Bug{ID: id}, err: err}
	}
	return reading{Bug: bug, err: bug.Records[0].Err}
}

func (p *pull) read(ctx context.Context, id string) reading {
	bug, err := p.client.Fetch(ctx, id)
	return newReading(id, bug, err)
}

// changes yields the readings of the bugs that changed since a time. It ends after an error.
func (p *pull) changes(ctx context.Context, since time.Time) iter.Seq2[reading, error] {
	return func(yield func(reading, error) bool) {
		var missing []string
		yieldMissing := func() bool {
			for _, id := range missing {
				if !yield(newReading(id, remote.Bug{}, store.ErrNotFound), nil) {
					return false
				}
			}
			missing = nil
			return true
		}
		for bug, err := range p.client.Changes(remote.OnMissing(ctx, func(id string) { missing = append(missing, id) }), since) {
			if !yieldMissing() {
				return
			}
			var r reading
			if failure, ok := errors.AsType[*remote.BugError](err); ok {
				r = reading{Bug: remote.Bug{ID: failure.ID, Updated: failure.Updated}, err: failure.Err}
			} else if err == nil {
				r = newReading(bug.ID, bug, nil)
			} else {
				yield(reading{}, TrackerError{err})
				return
			}
			r.listed = true
			if !p.yieldUnlessDown(ctx, yield, r) {
				return
			}
		}
		yieldMissing()
	}
}

// each yields the readings of some bugs, and asks for none that an admin deleted. It ends after an error.
func (p *pull) each(ctx context.Context, ids []string) iter.Seq2[reading, error] {
	return func(yield func(reading, error) bool) {
		for _, id := range ids {
			deleted, err := p.store.IsDeleted(ctx, p.key(id))
			if err != nil {
				yield(reading{}, err)
				return
			}
			r := newReading(id, remote.Bug{}, store.ErrNotFound)
			if !deleted {
				r = p.read(ctx, id)
			}
			if !p.yieldUnlessDown(ctx, yield, r) {
				return
			}
		}
	}
}

// yieldUnlessDown yields a reading, and then an error if its failure is not that bug's alone. It reports whether to go on.
func (p *pull) yieldUnlessDown(ctx context.Context, yield func(reading, error) bool, r reading) bool {
	if r.err == nil {
		p.failures = 0
	}
	var stop error
	switch {
	case r.err == nil || r.isMissing():
		return yield(r, nil)
	case ctx.Err() != nil || !remote.LimitedUntil(r.err).IsZero(): // that says nothing of the bug
		stop = r.err
	default:
		stop = p.checkTracker(ctx, &r)
		if !yield(r, nil) {
			return false
		}
	}
	if stop != nil {
		yield(reading{}, TrackerError{fmt.Errorf("at bug %.40s: %w", r.ID, stop)})
	}
	return stop == nil
}

// checkTracker returns an error if a bug could not be read because the token is bad or the tracker is down.
// One failure is not enough to tell, since the test of the connection may stumble over the same bug.
func (p *pull) checkTracker(ctx context.Context, r *reading) error {
	const maxFailures = 20
	if remote.IsRefusal(r.err, http.StatusUnauthorized) {
		return p.client.Test(ctx)
	}
	before, err := p.store.Watched(ctx, p.source.Name, r.ID)
	if err != nil || before.IsTroubled() {
		return err
	}
	p.failures++
	switch {
	case p.failures >= maxFailures:
		return fmt.Errorf("%d bugs in a row could not be read: %w", p.failures, r.err)
	case p.failures > 1:
		return p.client.Test(ctx)
	}
	return nil
}

// inBatches hands readings to fn, often enough for a crash to lose little. What came before an error is handed over too.
func inBatches(readings iter.Seq2[reading, error], fn func([]reading) error) error {
	const maxBugs, maxWait = 100, 2 * time.Second
	var batch []reading
	handed := time.Now()
	for r, err := range readings {
		if err != nil {
			return errors.Join(err, fn(batch))
		}
		batch = append(batch, r)
		if len(batch) == maxBugs || time.Since(handed) > maxWait {
			if err := fn(batch); err != nil {
				return err
			}
			batch, handed = nil, time.Now()
		}
	}
	return fn(batch)
}

// fetchAll reads some bugs and stores what it finds.
func (p *pull) fetchAll(ctx context.Context, ids []string) error {
	return inBatches(p.each(ctx, ids), func(batch []reading) error { return p.take(ctx, batch) })
}

// anyReads is fetchAll, and reports whether any of the bugs was read without trouble.
func (p *pull) anyReads(ctx context.Context, ids []string) (bool, error) {
	if err := p.fetchAll(ctx, ids); err != nil {
		return false, err
	}
	for _, id := range ids {
		w, err := p.store.Watched(ctx, p.source.Name, id)
		if err != nil || !w.IsTroubled() {
			return err == nil, err
		}
	}
	return false, nil
}

func idsOf(bugs []store.Watched) []string {
	ids := make([]string, len(bugs))
	for i := range bugs {
		ids[i] = bugs[i].ID
	}
	return ids
}
