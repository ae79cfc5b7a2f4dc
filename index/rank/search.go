package rank

import (
	"cmp"
	"math"
	"slices"
)

// Term is a term by which candidates are fetched.
type Term struct {
	Text   string
	Weight float64
}

// Searches returns the sets of terms by which to fetch candidates: the whole
// paste's, and then each leading failure's.
func (q *Query) Searches() [][]Term {
	const maxSearched = 3
	searches := [][]Term{q.rarest(slices.Concat(q.text.entries, q.title.entries), 50)}
	for i := range q.failures[:min(len(q.failures), maxSearched)] {
		f := &q.failures[i]
		if found := q.rarest(slices.Concat(f.focus.entries, f.calls.entries), 20); len(found) > 0 && f.signature != "" {
			searches = append(searches, found)
		}
	}
	return searches
}

// rarest chooses the terms with the highest weight and rarity. Common terms cost the most to search and
// say the least, so it keeps to a budget of postings that grows with limit.
func (q *Query) rarest(all []entry, limit int) []Term {
	const minTerms = 4
	budget := limit * 2 * int(math.Sqrt(float64(q.reports+10_000)))
	all = slices.DeleteFunc(all, func(e entry) bool { return e.reports == 0 })
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(b.weight*b.rarity, a.weight*a.rarity) })
	var chosen []Term
	for _, e := range all {
		if len(chosen) < minTerms || (len(chosen) < limit && e.reports <= budget) {
			chosen, budget = append(chosen, Term{e.text, e.weight * e.rarity}), budget-e.reports
		}
	}
	return chosen
}
