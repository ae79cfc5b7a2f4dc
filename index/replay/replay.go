// Package replay measures Seenit on a team's own duplicates. It replays their history in a scratch knowledge base,
// adding each report and comment at its time, and asks about each duplicate at the moment before it was filed.
package replay

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/store"
)

// Options steer a replay.
type Options struct {
	// Links are duplicate pairs beside those that the reports themselves state.
	Links []Link
	// MaxQueries bounds the duplicates asked about.
	MaxQueries int
	// ForFitting adds the trials that only a fit needs.
	ForFitting bool
	Log        *slog.Logger
	// OnProgress, if set, is called with how many of the reports to ask about are done.
	OnProgress func(done, total int)
}

// Run replays the reports in a store, which it does not change.
// For fitting it replays each tracker on its own, so that the weights suit a knowledge base of any one of them.
func Run(ctx context.Context, source *store.Store, options Options) (trials []Trial, err error) {
	whole, err := readHistory(ctx, source, options.Links)
	if err != nil {
		return nil, err
	}
	histories := []*history{whole}
	if options.ForFitting {
		histories = whole.byTracker()
	}
	for _, h := range histories {
		more, err := replay(ctx, source, h, options)
		if err != nil {
			return nil, err
		}
		trials = append(trials, more...)
	}
	return trials, nil
}

func replay(ctx context.Context, source *store.Store, h *history, options Options) (_ []Trial, err error) {
	asked := h.choose(options.MaxQueries, options.ForFitting)
	dir, err := os.MkdirTemp("", "seenit-replay-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	p := scratchBase{source: source, history: h}
	p.store, err = store.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer p.store.Close()
	p.index, err = index.Open(ctx, dir, nil, p.store, options.Log)
	if err != nil {
		return nil, err
	}
	defer p.index.Close()

	asker := newAsker(&p, options.ForFitting)
	for i, b := range asked {
		if err := p.advance(ctx, b.created); err != nil {
			return nil, err
		}
		if err := asker.ask(ctx, b); err != nil {
			return nil, err
		}
		if options.OnProgress != nil {
			options.OnProgress(i+1, len(asked))
		}
	}
	return asker.trials, nil
}

// scratchBase is the knowledge base as it was at some moment.
type scratchBase struct {
	source  *store.Store
	history *history
	store   *store.Store
	index   *index.Index
	// replayed counts the events that have been replayed.
	replayed int
}

// advance adds all that was written before a moment.
func (p *scratchBase) advance(ctx context.Context, to time.Time) error {
	const batchSize = 500
	var changed []*bug
	for events := p.history.events; p.replayed < len(events) && events[p.replayed].at.Before(to); p.replayed++ {
		if b := events[p.replayed].bug; !b.stale {
			b.stale, changed = true, append(changed, b)
		}
	}
	for bugs := range slices.Chunk(changed, batchSize) {
		var batch store.Batch
		for _, b := range bugs {
			r, err := p.source.Report(ctx, b.key)
			if err != nil {
				return err
			}
			b.stale, batch.Entries = false, append(batch.Entries, store.Entry{Report: asOf(r, to)})
		}
		if _, err := p.store.Put(ctx, batch); err != nil {
			return err
		}
	}
	return p.index.Follower.CatchUp(ctx)
}

// asOf returns what is sure to have been in a report before a moment. Its status,
// links and attachments bear no date, so they are left out.
func asOf(r *store.Report, moment time.Time) store.Report {
	return store.Report{
		Key: r.Key, Title: r.Title, Body: r.Body, Project: r.Project, Created: r.Created,
		Comments: slices.DeleteFunc(r.Comments, func(c store.Comment) bool { return c.Created.IsZero() || !c.Created.Before(moment) }),
	}
}
