package seeds

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// fetchResult is what a tracker answered for one bug: its records, or an error.
type fetchResult struct {
	remote.Bug
	err error
	// listed is set if it came from the tracker's list.
	listed bool
}

func (r *fetchResult) isMissing() bool { return errors.Is(r.err, store.ErrNotFound) }

func newFetchResult(id string, bug remote.Bug, err error) fetchResult {
	if err != nil {
		return fetchResult{Bug: remote.Bug{ID: id}, err: err}
	}
	return fetchResult{Bug: bug, err: bug.Records[0].Err}
}

func (p *pull) read(ctx context.Context, id string) fetchResult {
	bug, err := p.client.Fetch(ctx, id)
	return newFetchResult(id, bug, err)
}

// changes fetches the bugs that changed since a time. It ends after an error.
func (p *pull) changes(ctx context.Context, since time.Time) iter.Seq2[fetchResult, error] {
	return func(yield func(fetchResult, error) bool) {
		for bug, err := range p.client.Changes(ctx, since) {
			var r fetchResult
			switch failure, isOfOneBug := errors.AsType[*remote.BugError](err); {
			case err == nil:
				r = newFetchResult(bug.ID, bug, nil)
			case !isOfOneBug:
				yield(fetchResult{}, TrackerError{err})
				return
			default:
				r = newFetchResult(failure.ID, bug, failure.Err)
				if !r.isMissing() {
					r.Updated = failure.Updated
				}
			}
			r.listed = true
			if !p.yieldUnlessDown(ctx, yield, r) {
				return
			}
		}
	}
}

// fetchEach fetches the bugs with these ids, except those that an admin deleted. It ends after an error.
func (p *pull) fetchEach(ctx context.Context, ids []string) iter.Seq2[fetchResult, error] {
	return func(yield func(fetchResult, error) bool) {
		bugs, err := p.store.WatchedAmong(ctx, p.source, ids)
		if err != nil {
			yield(fetchResult{}, err)
		}
		for _, bug := range bugs {
			r := newFetchResult(bug.ID, remote.Bug{}, store.ErrNotFound)
			if !bug.Deleted {
				r = p.read(ctx, bug.ID)
			}
			if !p.yieldUnlessDown(ctx, yield, r) {
				return
			}
		}
	}
}

// yieldUnlessDown yields a result, and then an error if the whole tracker is failing. It reports whether to go on.
func (p *pull) yieldUnlessDown(ctx context.Context, yield func(fetchResult, error) bool, r fetchResult) bool {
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
		yield(fetchResult{}, TrackerError{fmt.Errorf("at bug %.40s: %w", r.ID, stop)})
	}
	return stop == nil
}

// checkTracker returns an error if a bug could not be read because the token is bad or the tracker is down.
// One failure is not enough to tell, since the test of the connection may stumble over the same bug.
func (p *pull) checkTracker(ctx context.Context, r *fetchResult) error {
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

// inBatches calls fn with batches of results, often enough for a crash to lose little. Results before an error are included.
func inBatches(results iter.Seq2[fetchResult, error], fn func([]fetchResult) error) error {
	const maxBugs, maxWait = 100, 2 * time.Second
	var batch []fetchResult
	handed := time.Now()
	for r, err := range results {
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
	return inBatches(p.fetchEach(ctx, ids), func(batch []fetchResult) error { return p.ingest(ctx, batch) })
}

// fetchAny is fetchAll, and reports whether at least one of the bugs could be read.
func (p *pull) fetchAny(ctx context.Context, ids []string) (bool, error) {
	if err := p.fetchAll(ctx, ids); err != nil {
		return false, err
	}
	bugs, err := p.store.WatchedAmong(ctx, p.source, ids)
	return slices.ContainsFunc(bugs, func(w store.Watched) bool { return !w.IsTroubled() }), err
}
