package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/terms"
)

// Statistics say how common terms are among the reports.
type Statistics struct {
	Reports int
	// Frequency holds, for each term of a Draft, the number of reports that have it.
	Frequency terms.Counts
}

// rarity is the inverse document frequency. It adds a few hundred imaginary reports, since
// otherwise no term would be rare in a small knowledge base.
func (s *Statistics) rarity(term string) float64 {
	const unseen = 200
	return math.Log(float64(s.Reports+unseen) / (float64(s.Frequency[term]) + 1))
}

// Draft is a paste split into terms, before their rarity is known.
type Draft struct {
	title, text terms.Counts
	failures    []signature.Failure
	// leading holds the terms of the first few failures.
	leading []failureDraft
}

type failureDraft struct {
	message terms.Counts
	// focus maps each term of the message, the test and the innermost calls to the depth at
	// which it first occurs, from 1.
	focus terms.Counts
}

// NewDraft splits a paste, and the title that may come with it. Failures beyond
// the first few are found by their signature alone.
func NewDraft(splitter *terms.Splitter, title string, reading *extract.Result) *Draft {
	const leadingFailures, enoughTerms = 8, 500
	d := &Draft{title: splitter.Count(title), text: terms.Counts{}, failures: reading.Failures}
	texts := []string{title}
	for i := range d.failures[:min(len(d.failures), leadingFailures)] {
		f := &d.failures[i]
		d.leading = append(d.leading, newFailureDraft(splitter, f))
		if !f.Aside {
			texts = append(texts, f.Excerpt)
		}
	}
	// Each term costs a look-up, so a long paste is taken in order of importance.
	for _, text := range append(texts, reading.Context) {
		if len(d.text) < enoughTerms {
			for term, n := range splitter.Count(text) {
				d.text[term] += n
			}
		}
	}
	return d
}

func newFailureDraft(splitter *terms.Splitter, f *signature.Failure) failureDraft {
	const maxDepth = 8
	kept := keptText(f)
	d := failureDraft{message: splitter.Count(kept), focus: terms.Counts{}}
	note := func(text string, depth int) {
		for term := range splitter.Count(text) {
			d.focus[term] = cmp.Or(d.focus[term], depth)
		}
	}
	note(kept+" "+f.Context, 1)
	depth := 0
	for _, frame := range f.Frames {
		if !frame.Library && depth < maxDepth {
			depth++
			note(frame.Name, depth)
		}
	}
	return d
}

// Terms returns every term whose frequency Weigh needs.
func (d *Draft) Terms() []string {
	all := maps.Clone(d.text)
	for i, f := range d.leading {
		maps.Copy(all, f.focus)
		for _, name := range ownFrames(&d.failures[i]) {
			all[name]++
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// Query is a paste, ready to be compared with reports.
type Query struct {
	// now is the moment from which the reports' age is counted.
	now         time.Time
	title, text vector
	// reports is how many there are to search.
	reports int
	// failures has one entry for each failure or, without failures, one whose
	// message is the whole text.
	failures []queryFailure
	// words is set when a person's words are to be searched as text.
	words bool
}

// queryFailure is a failure of the paste.
type queryFailure struct {
	shape
	warning, aside bool
	message, focus vector
	// calls has a weighted term for each of the shape's frames, in the same order.
	calls vector
}

// Weigh completes a query. With words, a paste without failures may still be
// called similar to a report.
func (d *Draft) Weigh(stats *Statistics, now time.Time, words bool) *Query {
	q := &Query{now: now, reports: stats.Reports, words: words, title: newVector(d.title, stats, damp), text: newVector(d.text, stats, damp)}
	for i := range d.failures {
		f := &d.failures[i]
		s := queryFailure{shape: shapeOf(f), warning: f.Warning, aside: f.Aside}
		if i < len(d.leading) {
			s.message, s.focus = newVector(d.leading[i].message, stats, damp), newVector(d.leading[i].focus, stats, atDepth)
		}
		for depth, name := range ownFrames(f) {
			s.calls.add(name, stats, atDepth(depth+1))
		}
		q.failures = append(q.failures, s)
	}
	if len(q.failures) == 0 {
		q.failures = []queryFailure{{message: q.text, focus: q.text}}
	}
	return q
}

func atDepth(depth int) float64 { return 1 / math.Sqrt(float64(depth)) }

// Searches returns the sets of terms by which to fetch candidates: the whole
// paste's, and then each leading failure's.
func (q *Query) Searches() [][]Term {
	const maxSearched = 3
	searches := [][]Term{q.rarest(slices.Concat(q.text.terms, q.title.terms), 50)}
	for _, s := range q.failures[:min(len(q.failures), maxSearched)] {
		if found := q.rarest(slices.Concat(s.focus.terms, s.calls.terms), 20); len(found) > 0 && s.signature != "" {
			searches = append(searches, found)
		}
	}
	return searches
}

// rarest chooses the terms with the highest weight and rarity. Common terms cost the most to search and
// say the least, so it keeps to a budget of postings that grows with limit.
func (q *Query) rarest(all []Term, limit int) []Term {
	const minTerms = 4
	budget := limit * 2 * int(math.Sqrt(float64(q.reports+10_000)))
	all = slices.DeleteFunc(all, func(t Term) bool { return t.reports == 0 })
	slices.SortStableFunc(all, func(a, b Term) int { return cmp.Compare(b.Weight*b.rarity, a.Weight*a.rarity) })
	var chosen []Term
	for _, t := range all {
		if len(chosen) < minTerms || (len(chosen) < limit && t.reports <= budget) {
			t.Weight *= t.rarity
			chosen, budget = append(chosen, t), budget-t.reports
		}
	}
	return chosen
}

// Shared returns the paste's terms that a report has too, by descending weight.
func (q *Query) Shared(p *Profile) []string {
	shared := slices.DeleteFunc(slices.Clone(q.text.terms), func(t Term) bool { return p.use(t.hash) == 0 })
	slices.SortStableFunc(shared, func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) })
	texts := make([]string, len(shared))
	for i, t := range shared {
		texts[i] = t.Text
	}
	return texts
}
