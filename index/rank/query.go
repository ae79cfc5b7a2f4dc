package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/terms"
)

// Statistics say how common terms are among the reports.
type Statistics struct {
	Reports int
	// Frequency holds, for each of a Query's Terms, the number of reports that have it.
	Frequency terms.Counts
}

// rarity is the inverse document frequency. It adds a few hundred imaginary reports, since
// otherwise no term would be rare in a small knowledge base.
func (s *Statistics) rarity(reports int) float64 {
	const unseen = 200
	return math.Log(float64(s.Reports+unseen) / float64(reports+1))
}

// Query is a paste, split into terms. It is not safe for concurrent use.
type Query struct {
	// terms is sorted by hash.
	terms       []term
	title, text vector
	// failures has one entry for each failure or, without failures, one whose message is the whole text.
	failures []queryFailure
	// inWords is set for a draft report or a symptom in words, and healthy for output that shows no problem.
	inWords, healthy bool
	// reports is how many there are to search.
	reports int
}

// queryFailure is a failure of the paste. Beyond the first few, its vectors are empty, and it is found by its signature alone.
type queryFailure struct {
	shape
	warning, aside bool
	// message has the words that masking keeps, and details those that it does not.
	message, details vector
	// focus has the message, the test and the inner calls, and innermost only the words of the first of those.
	focus, innermost vector
	// excerpt has all the failure's lines.
	excerpt vector
	// calls has a term for each of the shape's frames, and callWeights their weights in the order of the frames.
	calls       vector
	callWeights []float64
}

// NewQuery splits a paste, and the title that may come with it.
func NewQuery(splitter *terms.Splitter, title string, reading *extract.Result) *Query {
	const leadingFailures, enoughTerms = 8, 500
	symptom := len(reading.Failures) == 0 && reading.Prose && !reading.Passed
	q := &Query{inWords: symptom || title != "", failures: make([]queryFailure, max(len(reading.Failures), 1))}
	q.healthy = len(reading.Failures) == 0 && !q.inWords && !reading.Unclear
	if symptom && title == "" {
		title = reading.Context
	}
	b := vectorBuilder{}
	text := splitter.Count(title)
	b.add(&q.title, text, damp)
	// Each term costs a look-up, so a long paste is taken in order of importance.
	include := func(counts terms.Counts) {
		for term, n := range counts {
			text[term] += n
		}
	}
	for i := range reading.Failures {
		f := &reading.Failures[i]
		q.failures[i] = queryFailure{shape: shapeOf(f), warning: f.Warning, aside: f.Aside}
		if i < leadingFailures {
			hasRoom := len(text) < enoughTerms
			excerpt := q.failures[i].split(&b, splitter, f, hasRoom)
			if hasRoom && !f.Aside {
				include(excerpt)
			}
		}
	}
	if len(text) < enoughTerms {
		include(splitter.Count(reading.Context))
	}
	b.add(&q.text, text, damp)
	if len(reading.Failures) == 0 {
		b.add(&q.failures[0].message, text, damp)
		b.add(&q.failures[0].focus, text, damp)
	}
	q.terms = b.build()
	return q
}

// split gives a failure its vectors, and returns the terms of its excerpt. Without whole, that is only its message.
func (f *queryFailure) split(b *vectorBuilder, splitter *terms.Splitter, from *signature.Failure, whole bool) terms.Counts {
	const maxDepth = 8
	kept := keptText(from)
	message, details, calls := splitter.Count(kept), splitter.Count(from.Message), terms.Counts{}
	for term := range message {
		delete(details, term)
	}
	// focus and calls map each term to the depth at which it first occurs, from 1.
	focus := terms.Counts{}
	note := func(text string, depth int) {
		for term := range splitter.Count(text) {
			focus[term] = cmp.Or(focus[term], depth)
		}
	}
	note(kept+" "+from.Context, 1)
	depth := 0
	for _, frame := range from.Frames {
		if frame.Library || depth == maxDepth {
			continue
		}
		depth++
		note(frame.Name, depth)
		if depth == 1 {
			b.add(&f.innermost, splitter.Count(frame.Name), damp)
		}
	}
	for i, name := range ownFrames(from) {
		calls[name] = i + 1
	}
	excerpt := message
	if whole {
		excerpt = splitter.Count(from.Excerpt)
	}
	b.add(&f.message, message, damp)
	b.add(&f.details, details, damp)
	b.add(&f.focus, focus, atDepth)
	b.add(&f.calls, calls, atDepth)
	b.add(&f.excerpt, excerpt, damp)
	return excerpt
}

func atDepth(depth int) float64 { return 1 / math.Sqrt(float64(depth)) }

// Healthy reports whether the paste shows no problem. A paste with no failure is otherwise searched as text: it is
// a draft report, a symptom in words, or a few lines that are not plainly healthy.
func (q *Query) Healthy() bool { return q.healthy }

// Terms returns every term whose frequency Weigh needs.
func (q *Query) Terms() []string {
	all := make([]string, len(q.terms))
	for i := range q.terms {
		all[i] = q.terms[i].text
	}
	return all
}

// Weigh weighs the terms by their rarity. It must be called before the methods that search and compare, and may be called again.
func (q *Query) Weigh(stats *Statistics) {
	q.reports = stats.Reports
	for i := range q.terms {
		t := &q.terms[i]
		t.reports = stats.Frequency[t.text]
		t.rarity = stats.rarity(t.reports)
	}
	q.title.weigh()
	q.text.weigh()
	for i := range q.failures {
		f := &q.failures[i]
		for _, v := range []*vector{&f.message, &f.details, &f.focus, &f.innermost, &f.excerpt, &f.calls} {
			v.weigh()
		}
		f.callWeights = f.callWeights[:0]
		for depth, frame := range f.frames {
			weight := typicalRarity * atDepth(depth+1)
			if at := slices.IndexFunc(f.calls.entries, func(e entry) bool { return e.hash == frame }); at >= 0 {
				weight = f.calls.entries[at].weight
			}
			f.callWeights = append(f.callWeights, weight)
		}
	}
}

// Shared returns the paste's terms that a report has too, by descending weight.
func (q *Query) Shared(p *Profile) []string {
	shared := slices.DeleteFunc(slices.Clone(q.text.entries), func(e entry) bool { return p.use(e.hash) == 0 })
	slices.SortStableFunc(shared, func(a, b entry) int { return cmp.Compare(b.weight, a.weight) })
	texts := make([]string, len(shared))
	for i, e := range shared {
		texts[i] = e.text
	}
	return texts
}
