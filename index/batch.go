package index

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

const batchSize = 1000

// batch is a run of changes, analysed and ready to be written.
type batch struct {
	analyses  []store.Analysis
	documents []engine.Document
	deleted   []store.Num
	position  int64
}

// pass is one run through the changes after a position.
type pass struct {
	from int64
	// yield, if set, is asked after each batch whether to end early.
	yield func(context.Context) bool
	// index is called once what was derived from a batch is stored.
	index feed
}

// feed hands a batch to the engine.
type feed func(context.Context, *batch) error

// run analyses one batch while the one before is written, and reports whether it came to the end.
func (ix *Index) run(ctx context.Context, p pass) (finished bool, _ error) {
	group, ctx := errgroup.WithContext(ctx)
	batches := make(chan *batch)
	group.Go(func() (err error) {
		defer close(batches)
		finished, err = ix.analyseChanges(ctx, p, batches)
		return err
	})
	group.Go(func() error {
		for b := range batches {
			if err := ix.save(ctx, b); err != nil {
				return err
			}
			if err := p.index(ctx, b); err != nil {
				return err
			}
		}
		return nil
	})
	err := group.Wait()
	return finished, err
}

func (ix *Index) analyseChanges(ctx context.Context, p pass, batches chan<- *batch) (finished bool, _ error) {
	gatherers := make([]rank.Gatherer, runtime.GOMAXPROCS(0))
	for position := p.from; position == p.from || p.yield == nil || !p.yield(ctx); {
		changes, err := ix.store.Changes(ctx, position, batchSize)
		if err != nil || len(changes) == 0 {
			return err == nil, err
		}
		b, err := ix.analyseBatch(ctx, changes, gatherers)
		if err != nil {
			return false, err
		}
		position = b.position
		select {
		case batches <- b:
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
	return false, nil
}

// analyseBatch spreads changes over one worker for each gatherer. A report that
// cannot be analysed is left out, or it would hold up all that follow for good.
func (ix *Index) analyseBatch(ctx context.Context, changes []store.Change, gatherers []rank.Gatherer) (*batch, error) {
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	b := &batch{
		analyses:  make([]store.Analysis, len(changes)),
		documents: make([]engine.Document, len(changes)),
		position:  changes[len(changes)-1].Number,
	}
	changes = slices.DeleteFunc(changes, func(c store.Change) bool {
		if c.Deleted() {
			b.deleted = append(b.deleted, c.Num)
		}
		return c.Deleted()
	})
	var workers sync.WaitGroup
	var taken atomic.Int64
	for worker := range gatherers {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(changes) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				var err error
				if b.analyses[i], b.documents[i], err = analyse(ctx, &gatherers[worker], changes[i], l.notes[changes[i].Num]); err != nil && ctx.Err() == nil {
					ix.log.ErrorContext(ctx, "a report cannot be indexed", "report", changes[i].Key.String(), "error", err)
				}
			}
		})
	}
	workers.Wait()
	b.analyses = slices.DeleteFunc(b.analyses, func(a store.Analysis) bool { return a.Num == 0 })
	b.documents = slices.DeleteFunc(b.documents, func(d engine.Document) bool { return d.Num == 0 })
	return b, ctx.Err()
}

// save stores what was derived from a batch. The position comes last, so that a crash only repeats work.
func (ix *Index) save(ctx context.Context, b *batch) error {
	if err := ix.store.SaveAnalyses(ctx, b.analyses); err != nil {
		return err
	}
	if err := ix.pairUp(ctx, b.analyses); err != nil {
		return err
	}
	return ix.store.MarkDerived(ctx, b.position)
}

// apply gives a batch to one of the engine's indexes.
func (ix *Index) apply(ctx context.Context, to *engine.Build, b *batch, checkpoint store.Checkpoint) error {
	err := ix.engine.Apply(ctx, to, &engine.Batch{Documents: b.documents, Deleted: b.deleted, Checkpoint: checkpoint})
	if err == nil {
		to.Checkpoint = checkpoint
	}
	return err
}
