package embedded

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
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
	if err := s.restrict(ctx, filter, recentSince); err != nil {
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

// restrict sets the documents that a filter allows, and those of them that were created since a time.
func (s *snapshot) restrict(ctx context.Context, filter store.Filter, recentSince time.Time) (err error) {
	before := lastSecond
	if !filter.Before.IsZero() {
		before = filter.BeforeSeconds()
		s.allowed, err = s.createdBetween(ctx, firstSecond, before)
		if err != nil {
			return err
		}
	}
	s.recent, err = s.createdBetween(ctx, recentSince.Unix(), before)
	if err != nil {
		return err
	}
	for _, f := range engine.FilterFacets(filter) {
		documents := roaring.New()
		err := s.eachPosting(ctx, fieldFacet, f.Term(), false, func(p *bleveindex.TermFieldDoc) { documents.Add(uint32(p.ID.Value())) })
		if err != nil {
			return err
		}
		if s.allowed != nil {
			documents.And(s.allowed)
		}
		s.allowed = documents
		s.recent.And(documents)
	}
	return nil
}
