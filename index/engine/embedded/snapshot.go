package embedded

import (
	"context"
	"errors"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/search"
	bleveindex "github.com/blevesearch/bleve_index_api"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

// snapshot is the index at one moment, seen through a filter. It is not safe
// for concurrent use.
type snapshot struct {
	// folder cannot be closed until the snapshot is.
	folder *folder
	reader bleveindex.IndexReader
	size   int
	// allowed holds the documents that pass the filter, or is nil for all.
	allowed *roaring.Bitmap
	// recent holds those of them that were created lately.
	recent *roaring.Bitmap
	// postings holds the terms read so far, since the searches for one paste share most.
	postings map[string][]hit
	// scores is where a search adds up, by internal document number. It is all zero between searches.
	scores []float32
}

// Snapshot implements engine.Engine.
func (e *Engine) Snapshot(ctx context.Context, filter store.Filter, recentSince time.Time) (engine.Snapshot, error) {
	s, err := e.view()
	if err != nil {
		return nil, err
	}
	if filter != (store.Filter{}) {
		s.allowed, err = s.filtered(ctx, filter, time.Time{})
	}
	if err == nil {
		s.recent, err = s.filtered(ctx, filter, recentSince)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (e *Engine) view() (_ *snapshot, err error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	f := e.live
	if f == nil {
		return nil, errNoIndex
	}
	f.mu.RLock()
	defer func() {
		if err != nil {
			f.mu.RUnlock()
		}
	}()
	advanced, err := f.advanced()
	if err != nil {
		return nil, err
	}
	reader, err := advanced.Reader()
	if err != nil {
		return nil, err
	}
	size, err := reader.DocCount()
	if err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	return &snapshot{folder: f, reader: reader, size: int(size), postings: map[string][]hit{}}, nil
}

// Close releases the snapshot.
func (s *snapshot) Close() error {
	defer s.folder.mu.RUnlock()
	return s.reader.Close()
}

// Survey implements engine.Snapshot.
func (s *snapshot) Survey(ctx context.Context, terms []string) (engine.Survey, error) {
	checkpoint, err := s.reader.GetInternal([]byte(checkpointKey))
	if err != nil {
		return engine.Survey{}, err
	}
	survey := engine.Survey{Position: store.Checkpoint(checkpoint).Position(), Size: s.size, Frequencies: make(map[string]int, len(terms))}
	for _, term := range terms {
		postings, err := s.reader.TermFieldReader(ctx, []byte(term), fieldText, false, false, false)
		if err != nil {
			return survey, err
		}
		survey.Frequencies[term] = int(postings.Count())
		if err := postings.Close(); err != nil {
			return survey, err
		}
	}
	return survey, nil
}

// filtered returns the documents that a filter allows, and that were created since a time, if that is set.
func (s *snapshot) filtered(ctx context.Context, filter store.Filter, since time.Time) (*roaring.Bitmap, error) {
	all := bleve.NewConjunctionQuery()
	for _, f := range engine.FilterFacets(filter) {
		q := bleve.NewTermQuery(f.Term())
		q.SetField(fieldFacet)
		all.AddQuery(q)
	}
	var from, to *float64
	if !since.IsZero() {
		from = new(float64(since.Unix()))
	}
	if !filter.Before.IsZero() {
		to = new(float64(filter.BeforeSeconds()))
	}
	if from != nil || to != nil {
		q := bleve.NewNumericRangeQuery(from, to)
		q.SetField(fieldCreated)
		all.AddQuery(q)
	}
	searcher, err := all.Searcher(ctx, s.reader, s.folder.index.Mapping(), search.SearcherOptions{Score: "none"})
	if err != nil {
		return nil, err
	}
	defer searcher.Close()
	allowed := roaring.New()
	state := &search.SearchContext{DocumentMatchPool: search.NewDocumentMatchPool(searcher.DocumentMatchPoolSize()+1, 0), IndexReader: s.reader}
	for {
		match, err := searcher.Next(state)
		if match == nil || err != nil {
			return allowed, err
		}
		allowed.Add(uint32(match.IndexInternalID.Value()))
		state.DocumentMatchPool.Put(match)
	}
}
