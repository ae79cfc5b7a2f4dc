package index

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// DefaultKeepSightings is the default of [Sightings.Keep].
const DefaultKeepSightings = 90 * 24 * time.Hour

// Sightings records which failures were pasted. It queues them, so that no answer waits for a write.
type Sightings struct {
	*store.SightingQueue
	// Keep is how long a sighting is kept. With 0, pastes leave none. It may be set before the first question.
	Keep time.Duration

	store *store.Store
	log   *slog.Logger
}

// record sets how often an answer's first failures were seen before and, if the question asks for it, queues their sightings.
func (s *Sightings) record(ctx context.Context, q *Question, a *answer.Answer) (err error) {
	const maxSighted = 10
	failures := a.Failures[:min(len(a.Failures), maxSighted)]
	for i := range failures {
		failures[i].Seen, err = s.Seen(ctx, failures[i].Signature)
		if err != nil {
			return err
		}
	}
	if !q.Sight || s.Keep == 0 || len(failures) == 0 {
		return nil
	}
	var seen []store.Sighting
	for _, f := range failures {
		seen = append(seen, store.Sighting{Time: time.Now(), Origin: q.Origin, Signature: f.Signature, Template: f.Label(), Known: f.Verdict == rank.Known})
	}
	return s.Add(ctx, slices.Repeat(seen, max(q.Copies, 1)))
}

// Flush stores the queued sightings, and waits for any other writer to do so.
// If it fails, it logs the error and they stay queued.
func (s *Sightings) Flush(ctx context.Context) {
	dropped, err := s.Save(context.WithoutCancel(ctx))
	if err != nil {
		s.log.ErrorContext(ctx, "sightings could not be stored", "error", err)
	}
	if dropped > 0 {
		s.log.WarnContext(ctx, "sightings were dropped, since too many waited for the database", "count", dropped)
	}
}

// maintain stores sightings and deletes what has expired, until ctx ends.
func (s *Sightings) maintain(ctx context.Context) {
	const saveEvery, expireEvery = 2 * time.Second, 10 * time.Minute
	for expired := (time.Time{}); ; {
		if time.Since(expired) > expireEvery {
			expired = time.Now()
			if err := s.store.Expire(ctx, expired.Add(-s.Keep)); err != nil && ctx.Err() == nil {
				s.log.ErrorContext(ctx, "expiry failed, and will be tried again", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(saveEvery):
			s.Flush(ctx)
		}
	}
}
