package embedded

import (
	"context"
	"errors"
	"strings"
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
	cache  *cache
	size   int
	// allowed holds the documents that pass the filter, or is nil for all.
	allowed *roaring.Bitmap
	// recent holds those of them that were created lately.
	recent *roaring.Bitmap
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
	return &snapshot{folder: f, reader: reader, cache: f.cacheOf(reader), size: int(size)}, nil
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
		survey.Frequencies[term], err = s.frequency(ctx, term)
		if err != nil {
			return survey, err
		}
	}
	return survey, nil
}

// frequency returns how many documents have a term.
func (s *snapshot) frequency(ctx context.Context, term string) (int, error) {
	if count, ok := s.cache.frequencies.GetIfPresent(term); ok {
		return count, nil
	}
	postings, err := s.reader.TermFieldReader(ctx, []byte(term), fieldText, false, false, false)
	if err != nil {
		return 0, err
	}
	count := int(postings.Count())
	s.cache.frequencies.Set(strings.Clone(term), count)
	return count, postings.Close()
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
