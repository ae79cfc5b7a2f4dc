package embedded

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"
	bleveindex "github.com/blevesearch/bleve_index_api"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// hit is a document, by its internal number, and its score for a term or a search.
type hit struct {
	document uint32
	score    float32
}

// report is a hit with the number of its report, which takes a look-up.
type report struct {
	hit
	num store.Num
}

// Search implements engine.Snapshot.
func (s *snapshot) Search(ctx context.Context, searches []engine.Search) (nums []store.Num, err error) {
	for _, search := range searches {
		hits, err := s.score(ctx, search.Terms)
		if err != nil {
			return nil, err
		}
		overall, err := s.top(best(hits, s.allowed, search.Limit), search.Limit)
		if err != nil {
			return nil, err
		}
		recent, err := s.top(best(hits, s.recent, search.Limit/2), search.Limit/2)
		if err != nil {
			return nil, err
		}
		nums = slices.Concat(nums, numsOf(overall), numsOf(recent))
	}
	return nums, nil
}

// top returns the reports of the best hits, in order, and reorders hits. A tie goes to the higher Num: internal
// numbers depend on how the segments happened to be merged, and two indexes of the same reports must answer alike.
func (s *snapshot) top(hits []hit, limit int) ([]report, error) {
	var reports []report
	for _, h := range cut(hits, limit) {
		num, err := s.numOf(h.document)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report{h, num})
	}
	slices.SortFunc(reports, func(a, b report) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.num, a.num)) })
	return reports[:min(len(reports), limit)], nil
}

// cut sorts hits by descending score, and returns the first limit with all that tie with the last of those.
func cut(hits []hit, limit int) []hit {
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	end := min(limit, len(hits))
	for 0 < end && end < len(hits) && hits[end].score == hits[end-1].score {
		end++
	}
	return hits[:end]
}

func (s *snapshot) numOf(document uint32) (store.Num, error) {
	if num := s.cache.nums[document].Load(); num != 0 {
		return store.Num(num), nil
	}
	id, err := s.reader.ExternalID(bleveindex.NewIndexInternalID(nil, uint64(document)))
	if err != nil {
		return 0, err
	}
	num, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return 0, err
	}
	s.cache.nums[document].Store(num)
	return store.Num(num), nil
}

func numsOf(reports []report) []store.Num {
	return lists.Map(reports, func(r report) store.Num { return r.num })
}

// score returns every document that has one of the terms.
func (s *snapshot) score(ctx context.Context, terms []engine.Term) ([]hit, error) {
	byTerm, total := make([][]hit, len(terms)), 0
	for i, term := range terms {
		postings, err := s.read(ctx, term.Text)
		if err != nil {
			return nil, err
		}
		byTerm[i], total = postings, total+len(postings)
	}
	if s.scores == nil {
		s.scores = make([]float32, len(s.cache.nums))
	}
	hits := make([]hit, 0, min(total, s.size))
	for i, postings := range byTerm {
		weight := float32(terms[i].Weight)
		for _, p := range postings {
			if s.scores[p.document] == 0 {
				hits = append(hits, hit{document: p.document})
			}
			s.scores[p.document] += weight * p.score
		}
	}
	for i, h := range hits {
		hits[i].score, s.scores[h.document] = s.scores[h.document], 0
	}
	return hits, ctx.Err()
}

// read returns the documents that have a term. Searches share the list, so it is read-only.
func (s *snapshot) read(ctx context.Context, term string) ([]hit, error) {
	if postings, ok := s.cache.postings.GetIfPresent(term); ok {
		return postings, nil
	}
	count, err := s.frequency(ctx, term)
	if err != nil {
		return nil, err
	}
	postings := make([]hit, 0, count)
	err = s.eachPosting(ctx, fieldText, term, true, func(p *bleveindex.TermFieldDoc) {
		// Norm is 1/√length.
		postings = append(postings, hit{uint32(p.ID.Value()), float32(math.Sqrt(float64(p.Freq) * p.Norm))})
	})
	if err == nil {
		s.cache.postings.Set(strings.Clone(term), postings)
	}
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

// best narrows the hits among some documents, or among all if that is nil, to those that may be in
// the top limit. It sorts only when it has kept too many, and then skips hits below the lowest that is left.
func best(hits []hit, among *roaring.Bitmap, limit int) (kept []hit) {
	floor, room := float32(math.SmallestNonzeroFloat32), 3*limit
	for _, h := range hits {
		if h.score < floor || (among != nil && !among.Contains(h.document)) {
			continue
		}
		kept = append(kept, h)
		if len(kept) == room {
			kept = cut(kept, limit)
			floor, room = kept[len(kept)-1].score, 3*len(kept)
		}
	}
	return kept
}
