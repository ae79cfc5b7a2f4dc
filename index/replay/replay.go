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
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// Options steer a replay.
type Options struct {
	// Links are duplicate pairs beside those that the reports themselves state.
	Links []Link
	// MaxQueries bounds the duplicates asked about.
	MaxQueries int
	// Model ranks the candidates. Nil means the default.
	Model *rank.Model
	Log   *slog.Logger
	// OnProgress, if set, is called with how many of the reports to ask about are done.
	OnProgress func(done, total int)
}

// Trial is one question of a replay, with how it was answered.
type Trial struct {
	rank.Example
	Key store.Key
	// New is set for a bug that has no duplicate link.
	New bool
}

// Run replays the reports in a store, which it does not change.
func Run(ctx context.Context, source *store.Store, options Options) (trials []Trial, err error) {
	h, err := readHistory(ctx, source, options.Links)
	if err != nil {
		return nil, err
	}
	asked, err := h.choose(options.MaxQueries)
	if err != nil {
		return nil, err
	}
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
	if options.Model != nil {
		p.index.Matcher.Model = options.Model
	}

	for i, b := range asked {
		if err := p.advance(ctx, b.created); err != nil {
			return nil, err
		}
		trials, err = p.ask(ctx, b, trials)
		if err != nil {
			return nil, err
		}
		if options.OnProgress != nil {
			options.OnProgress(i+1, len(asked))
		}
	}
	return trials, nil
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

// ask adds a bug's trials: its log alone, if it has one, and for a duplicate the whole draft.
func (p *scratchBase) ask(ctx context.Context, b *bug, trials []Trial) ([]Trial, error) {
	r, err := p.source.Report(ctx, b.key)
	if err != nil {
		return nil, err
	}
	log, err := logIn(ctx, r.Body)
	if err != nil {
		return nil, err
	}
	var questions []index.Question
	if log != "" {
		questions = append(questions, index.Question{Text: log})
	}
	if b.duplicate {
		questions = append(questions, index.Question{Title: r.Title[:min(len(r.Title), index.MaxTitle)], Text: r.Body})
	}
	for _, q := range questions {
		q.Now = b.created
		ranking, keys, err := p.index.Matcher.Rank(ctx, q)
		if err != nil {
			return nil, err
		}
		trial := Trial{Key: b.key, New: !b.duplicate, Example: rank.Example{Ranking: ranking, Paste: q.Title == ""}}
		for _, key := range keys {
			trial.Right = append(trial.Right, p.history.bugs[key].root() == b.root())
		}
		trials = append(trials, trial)
	}
	return trials, nil
}
