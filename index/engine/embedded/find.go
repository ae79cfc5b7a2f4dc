package embedded

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/seenit-kb/seenit/index/engine"
)

const pinnedScore = math.MaxFloat32

// Find searches the reports.
func (e *Engine) Find(ctx context.Context, q engine.Query) (*engine.Found, error) {
	s, err := e.view()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	columns, err := s.columns(ctx)
	if err != nil {
		return nil, err
	}
	hits, err := s.matching(ctx, q, columns)
	if err != nil {
		return nil, err
	}
	hits = slices.DeleteFunc(hits, columns.excludes(q))
	slices.SortFunc(hits, func(a, b hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Compare(b.document, a.document)
	})

	found := &engine.Found{}
	if q.Check != nil {
		hits, found.Unchecked, err = s.checked(ctx, q, hits)
		if err != nil {
			return nil, err
		}
	}
	found.Total, found.Counts = len(hits), columns.count(hits)
	found.Nums, err = s.nums(hits[min(q.Offset, len(hits)):min(q.Offset+q.Limit, len(hits))])
	return found, err
}

// matching scores the documents that have a query's words, or are pinned.
func (s *snapshot) matching(ctx context.Context, q engine.Query, columns *columns) ([]hit, error) {
	scores, documents := make([]float32, len(columns.days)), roaring.New()
	if !q.OnlyPinned {
		documents = columns.all.Clone()
	}
	if len(q.Words) == 0 {
		for document, day := range columns.days {
			scores[document] = float32(day)
		}
	}
	for _, spellings := range q.Words {
		withWord := roaring.New()
		for _, term := range spellings {
			postings, err := s.read(ctx, term)
			if err != nil {
				return nil, err
			}
			rarity := float32(engine.Rarity(s.size, len(postings)))
			for _, p := range postings {
				if withWord.CheckedAdd(p.document) {
					scores[p.document] += rarity * p.score
				}
			}
		}
		documents.And(withWord)
	}
	for _, num := range q.Pinned {
		id, err := s.reader.InternalID(documentID(num))
		if err != nil {
			return nil, err
		}
		if id != nil {
			documents.Add(uint32(id.Value()))
			scores[id.Value()] = pinnedScore
		}
	}
	hits := make([]hit, 0, documents.GetCardinality())
	for document := range roaring.Values(documents) {
		hits = append(hits, hit{document, scores[document]})
	}
	return hits, nil
}

// checked keeps the hits that pass a query's check.
func (s *snapshot) checked(ctx context.Context, q engine.Query, hits []hit) (kept []hit, unchecked int, _ error) {
	best := hits[:min(len(hits), q.MaxChecked)]
	nums, err := s.nums(best)
	if err != nil {
		return nil, 0, err
	}
	passed, unread, err := q.Passing(ctx, nums)
	kept = hits[:0]
	for i, h := range best {
		if passed[nums[i]] {
			kept = append(kept, h)
		}
	}
	return kept, unread + len(hits) - len(best), err
}
