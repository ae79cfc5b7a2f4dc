package embedded

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	bleveindex "github.com/blevesearch/bleve_index_api"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

// hit is a document, by its internal number, and its score for a term or a search.
type hit struct {
	document uint32
	score    float32
}

// Search implements engine.Snapshot.
func (s *snapshot) Search(ctx context.Context, searches []engine.Search) (nums []store.Num, err error) {
	for _, search := range searches {
		hits, err := s.score(ctx, search.Terms)
		if err != nil {
			return nil, err
		}
		overall, err := s.top(hits, s.allowed, search.Limit)
		if err != nil {
			return nil, err
		}
		recent, err := s.top(hits, s.recent, search.Limit/2)
		if err != nil {
			return nil, err
		}
		nums = slices.Concat(nums, overall, recent)
	}
	return nums, nil
}

// top returns the reports of the best hits. A tie for the last places goes to those
// stored last: internal numbers depend on how the segments happened to be merged,
// and two indexes of the same reports must answer alike.
func (s *snapshot) top(hits []hit, among *roaring64.Bitmap, limit int) ([]store.Num, error) {
	kept := best(hits, among, limit)
	if len(kept) == 0 || len(kept) < limit {
		return s.nums(kept)
	}
	floor := kept[limit-1].score
	above := slices.IndexFunc(kept, func(h hit) bool { return h.score == floor })
	kept = kept[:above]
	for _, h := range hits {
		if h.score == floor && (among == nil || among.Contains(uint64(h.document))) {
			kept = append(kept, h)
		}
	}
	nums, err := s.nums(kept)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(nums[above:], func(a, b store.Num) int { return cmp.Compare(b, a) })
	return nums[:limit], nil
}

func (s *snapshot) nums(hits []hit) ([]store.Num, error) {
	var nums []store.Num
	for _, h := range hits {
		id, err := s.reader.ExternalID(bleveindex.NewIndexInternalID(nil, uint64(h.document)))
		if err != nil {
			return nil, err
		}
		num, err := strconv.ParseInt(id, 10, 64)
		if err != nil {
			return nil, err
		}
		nums = append(nums, store.Num(num))
	}
	return nums, nil
}

// score returns every document that has one of the terms.
func (s *snapshot) score(ctx context.Context, terms []engine.Term) ([]hit, error) {
	var hits []hit
	for _, term := range terms {
		postings, err := s.read(ctx, term.Text)
		if err != nil {
			return nil, err
		}
		for _, p := range postings {
			if missing := max(int(p.document)+1, s.size) - len(s.scores); missing > 0 {
				s.scores = append(s.scores, make([]float32, missing)...)
			}
			if s.scores[p.document] == 0 {
				hits = append(hits, hit{document: p.document})
			}
			s.scores[p.document] += float32(term.Weight) * p.score
		}
	}
	for i, h := range hits {
		hits[i].score, s.scores[h.document] = s.scores[h.document], 0
	}
	return hits, nil
}

func (s *snapshot) read(ctx context.Context, term string) ([]hit, error) {
	if postings, ok := s.postings[term]; ok {
		return postings, nil
	}
	var postings []hit
	err := s.eachPosting(ctx, fieldText, term, true, func(p *bleveindex.TermFieldDoc) {
		// Norm is 1/√length.
		postings = append(postings, hit{uint32(p.ID.Value()), float32(math.Sqrt(float64(p.Freq) * p.Norm))})
	})
	s.postings[term] = postings
	return postings, err
}

// eachPosting visits the documents that have a term, in order. With weights it reads their frequency and norm.
func (s *snapshot) eachPosting(ctx context.Context, field, term string, weights bool, visit func(*bleveindex.TermFieldDoc)) error {
	reader, err := s.reader.TermFieldReader(ctx, []byte(term), field, weights, weights, false)
	if err != nil {
		return err
	}
	defer reader.Close()
	var reused bleveindex.TermFieldDoc
	for {
		p, err := reader.Next(reused.Reset())
		if p == nil || err != nil {
			return cmp.Or(err, ctx.Err())
		}
		visit(p)
	}
}

// best picks the hits with the highest scores among some documents, or among all if that is nil. It sorts
// only when its buffer is full, and skips hits below the lowest score that it kept.
func best(hits []hit, among *roaring64.Bitmap, limit int) []hit {
	if among != nil && among.IsEmpty() {
		return nil
	}
	kept := make([]hit, 0, 3*limit)
	var floor float32
	cut := func() {
		slices.SortFunc(kept, func(a, b hit) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.document, a.document)) })
		if len(kept) > limit {
			kept, floor = kept[:limit], kept[limit-1].score
		}
	}
	for _, h := range hits {
		if h.score > floor && (among == nil || among.Contains(uint64(h.document))) {
			kept = append(kept, h)
			if len(kept) == cap(kept) {
				cut()
			}
		}
	}
	cut()
	return kept
}
