package remote

import (
	"context"
	"iter"
	"slices"
	"time"
)

// Stamp is a bug as a Window lists it.
type Stamp struct {
	ID      string
	Updated time.Time
}

// Window gives Client.Changes to a tracker that pages by offset or by id. An edit
// reorders a list that is sorted by time, so the bugs are listed by id and sorted here.
type Window struct {
	// Newest returns when the project last changed, or zero if it has no bugs.
	Newest func(ctx context.Context) (time.Time, error)
	// List returns every bug that was updated at or after a whole minute, or all if that is zero.
	List  func(ctx context.Context, from time.Time) ([]Stamp, error)
	Fetch func(ctx context.Context, id string) (Bug, error)
}

// Changes implements Client.Changes. A bug's Updated is a time from which a sync may
// resume. It is older than its report's if the bug was edited after the listing began,
// since resuming from there would pass over the edits that the listing did not see.
func (w Window) Changes(ctx context.Context, since time.Time) iter.Seq2[Bug, error] {
	return func(yield func(Bug, error) bool) {
		listed, err := w.sorted(ctx, since)
		if err != nil {
			yield(Bug{}, err)
			return
		}
		for _, entry := range listed {
			bug, err := w.Fetch(ctx, entry.ID)
			bug.Updated = entry.Updated
			if !yield(bug, failureOf(entry, err)) {
				return
			}
		}
	}
}

func (w Window) sorted(ctx context.Context, since time.Time) ([]Stamp, error) {
	// An edit can reach the search later than a newer one does.
	const lag = time.Minute
	newest, err := w.Newest(ctx)
	if err != nil || newest.IsZero() {
		return nil, err
	}
	var from time.Time
	if since.After(time.Unix(0, 0).Add(lag)) {
		from = since.Add(-lag).Truncate(time.Minute)
	}
	listed, err := w.List(ctx, from)
	if err != nil {
		return nil, err
	}
	for i := range listed {
		at := &listed[i].Updated
		if at.After(newest) {
			*at = newest
		}
		if at.Before(since) {
			*at = since
		}
	}
	slices.SortStableFunc(listed, func(a, b Stamp) int { return a.Updated.Compare(b.Updated) })
	return listed, nil
}
