package seeds

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// verifyVanished withdraws the bugs that have vanished, and drops the threads that have become empty. It does so only if
// they are few, the connection test passes, other bugs can still be read, and a second request gives the same result.
func (p *pull) verifyVanished(ctx context.Context) error {
	slices.Sort(p.vanished)
	ids := slices.Compact(p.vanished)
	p.vanished = nil
	if len(ids) == 0 {
		return nil
	}
	defer func() { p.vanished = nil }() // the next sync tries those that are left
	held, err := p.needsConfirmation(ctx)
	if held || err != nil {
		return err
	}
	if err := p.client.Test(ctx); err != nil {
		if ctx.Err() != nil || !remote.LimitedUntil(err).IsZero() {
			return TrackerError{err}
		}
		return p.postpone(ctx, ids, "the test of the connection failed: "+err.Error())
	}
	shown, err := p.canReadOthers(ctx)
	if err != nil {
		return err
	}
	held, err = p.needsConfirmation(ctx) // those others may have vanished too
	if held || err != nil {
		return err
	}
	if !shown {
		return p.postpone(ctx, ids, "the other bugs that were tried could not be read either")
	}
	ids = slices.Compact(slices.Sorted(slices.Values(append(ids, p.vanished...))))
	return inBatches(p.fetchEach(ctx, ids), func(batch []fetchResult) error {
		return (&ingestion{pull: p, verified: true}).run(ctx, batch)
	})
}

func (p *pull) needsConfirmation(ctx context.Context) (bool, error) {
	status, err := p.store.SourceStatus(ctx, p.source)
	return err == nil && status.Held, err
}

// canReadOthers reports whether one of the most recently seen bugs can still be read, or there are none.
func (p *pull) canReadOthers(ctx context.Context) (bool, error) {
	const tries = 3
	others, err := p.store.LastVisible(ctx, p.source, tries)
	if err != nil {
		return false, err
	}
	for _, other := range others {
		read, err := p.fetchAny(ctx, []string{other.ID})
		if read || err != nil {
			return read, err
		}
	}
	return len(others) == 0, nil
}

// postpone records why vanished bugs are not withdrawn yet.
func (p *pull) postpone(ctx context.Context, ids []string, why string) error {
	bugs, err := p.store.WatchedAmong(ctx, p.source, ids)
	if err != nil {
		return err
	}
	bugs = slices.DeleteFunc(bugs, func(w store.Watched) bool { return !w.IsInDoubt() })
	for i := range bugs {
		bugs[i].Problem = why
	}
	return p.store.SaveWatched(ctx, p.source.Name, bugs)
}

// Confirm applies an admin's confirmation that a source's vanished bugs are really gone. It withdraws the
// missing ones and drops the comments of the emptied ones, and contacts nothing. It returns a
// store.ErrConflict unless their number is the one that the admin was shown.
func Confirm(ctx context.Context, s *store.Store, src *store.Source, shown int) error {
	bugs, err := s.Troubled(ctx, src)
	if err != nil {
		return err
	}
	bugs = slices.DeleteFunc(bugs, func(w store.Watched) bool { return !w.IsInDoubt() })
	switch {
	case len(bugs) == 0:
		return fmt.Errorf("%w: no vanished bug of %s waits to be confirmed", store.ErrConflict, src.Name)
	case len(bugs) != shown:
		return fmt.Errorf("%w: the number of vanished bugs is %d, not %d, so nothing was withdrawn", store.ErrConflict, len(bugs), shown)
	}
	const batchSize = 100
	for batch := range slices.Chunk(bugs, batchSize) {
		if err := confirmAll(ctx, s, src, batch); err != nil {
			return err
		}
	}
	return nil
}

func confirmAll(ctx context.Context, s *store.Store, src *store.Source, bugs []store.Watched) error {
	var missing []store.Key
	var emptied store.Batch
	for i := range bugs {
		w := &bugs[i]
		key := store.Key{Tracker: src.Tracker, ID: w.ID}
		w.Problem, w.Threaded = "", false
		if w.State == store.BugMissing {
			w.State, missing = store.BugGone, append(missing, key)
			continue
		}
		r, err := s.Report(ctx, key)
		if err != nil {
			return err
		}
		if len(r.Comments) == 0 { // the description was all of the thread
			r.Body = ""
		}
		w.State, r.Comments = store.BugVisible, nil
		emptied.Entries = append(emptied.Entries, store.Entry{Report: *r, AllComments: true})
	}
	if _, err := s.Withdraw(ctx, missing); err != nil {
		return err
	}
	results, err := s.Put(ctx, emptied)
	for _, result := range results {
		err = errors.Join(err, result.Err)
	}
	if err != nil {
		return err
	}
	return s.SaveWatched(ctx, src.Name, bugs)
}
