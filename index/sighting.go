package index

import (
	"context"
	"time"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// DefaultKeepSightings is how long a sighting is kept, unless the Index is told otherwise.
const DefaultKeepSightings = 90 * 24 * time.Hour

// sight says how often an answer's failures were seen before, and with Sight, adds this time.
func (ix *Index) sight(ctx context.Context, q *Question, a *Answer) (err error) {
	for i := range min(len(a.Failures), maxSighted) {
		if a.Failures[i].Seen, err = ix.sightings.Seen(ctx, a.Failures[i].Signature); err != nil {
			return err
		}
	}
	if !q.Sight || ix.KeepSightings == 0 || len(a.Failures) == 0 {
		return nil
	}
	return ix.sightings.Add(ctx, sightingsOf(a, q.Origin))
}

// maxSighted is how many of an answer's failures leave a sighting.
const maxSighted = 10

func sightingsOf(a *Answer, origin store.Origin) (seen []store.Sighting) {
	for _, f := range a.Failures[:min(len(a.Failures), maxSighted)] {
		seen = append(seen, store.Sighting{Time: time.Now(), Origin: origin, Signature: f.Signature, Template: f.Label(), Known: f.Verdict == rank.Known})
	}
	return seen
}

// saveSightings stores those that are queued. It waits for any other writer, so no
// answer may wait for it. A failure is only logged, and they stay queued.
func (ix *Index) saveSightings(ctx context.Context) {
	dropped, err := ix.sightings.Save(context.WithoutCancel(ctx))
	if err != nil {
		ix.log.ErrorContext(ctx, "sightings could not be stored", "error", err)
	}
	if dropped > 0 {
		ix.log.WarnContext(ctx, "sightings were dropped, since too many waited for the database", "count", dropped)
	}
}

// keepHouse stores sightings and deletes what has expired, until ctx ends.
func (ix *Index) keepHouse(ctx context.Context) {
	const saveEvery, expireEvery = 2 * time.Second, 10 * time.Minute
	for expired := (time.Time{}); ; {
		if time.Since(expired) > expireEvery {
			expired = time.Now()
			if err := ix.store.Expire(ctx, expired.Add(-ix.KeepSightings)); err != nil && ctx.Err() == nil {
				ix.log.ErrorContext(ctx, "expiry failed, and will be tried again", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(saveEvery):
			ix.saveSightings(ctx)
		}
	}
}
