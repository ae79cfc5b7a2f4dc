package index

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/terms"
)

// Match answers a question. It stores nothing of it but, if asked to, sightings.
// A question that is empty or out of bounds gives a store.ErrInvalid.
func (ix *Index) Match(ctx context.Context, q Question) (*Answer, error) {
	p, err := ix.readPaste(ctx, q)
	if err != nil {
		return nil, err
	}
	var a *Answer
	err = ix.inquire(ctx, p, func(in *inquiry) error {
		a, err = in.answer(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return a, ix.sight(ctx, &q, a)
}

// inquire ranks a paste's candidates, and hands the result to use.
func (ix *Index) inquire(ctx context.Context, p *paste, use func(*inquiry) error) error {
	in := &inquiry{Index: ix, paste: p, splitter: ix.takeSplitter(), explained: map[[2]int]Match{}}
	defer ix.returnSplitter(in.splitter)
	if err := in.gather(ctx, cmp.Or(p.Before, p.Now, time.Now())); err != nil {
		return err
	}
	in.ranking = in.query.Rank(ix.Model, in.rankable())
	return use(in)
}

// inquiry is the work of answering one question.
type inquiry struct {
	*Index
	*paste
	splitter *terms.Splitter
	query    *rank.Query
	// candidates runs beside the candidates that were ranked.
	candidates []candidate
	ranking    rank.Ranking
	// reports is how many the index held, and asOf its position then. It may have moved on since.
	reports int
	asOf    int64
	// degraded is set if the engine gave no candidates and no statistics.
	degraded bool
	// explained holds the matches made so far, by failure and candidate.
	explained map[[2]int]Match
}

func (in *inquiry) answer(ctx context.Context) (*Answer, error) {
	const perFailure = 5
	a := &Answer{Failures: []Failure{}, Noise: describeAll(in.reading.Noise), Omitted: in.reading.Omitted, Reports: in.reports, Degraded: in.degraded, Text: in.Text}
	var err error
	if a.Pending, err = in.store.CountChanges(ctx, in.asOf); err != nil {
		return nil, err
	}
	if a.Matches, err = in.matches(ctx, in.ranking.Overall, cmp.Or(in.Limit, DefaultLimit)); err != nil {
		return nil, err
	}
	for i := range in.reading.Failures {
		f := newFailure(&in.reading.Failures[i])
		strong := slices.DeleteFunc(in.ranking.ByFailure[i], func(p rank.Pair) bool { return p.Verdict == rank.Weak })
		if f.Matches, err = in.matches(ctx, strong, perFailure); err != nil {
			return nil, err
		}
		if f.Causes, err = in.causes(ctx, strong); err != nil {
			return nil, err
		}
		if len(f.Matches) > 0 {
			f.Verdict = f.Matches[0].Verdict
		}
		a.Failures = append(a.Failures, f)
	}
	a.Verdict = in.verdict(a)
	return a, nil
}

// inWords reports whether the question describes a symptom, which is then searched as text.
func (in *inquiry) inWords() bool { return in.reading.Prose || strings.TrimSpace(in.Title) != "" }

func (in *inquiry) verdict(a *Answer) rank.Verdict {
	switch {
	case len(a.Failures) > 0 && a.Failures[0].Verdict == rank.Known:
		return rank.Known
	case slices.ContainsFunc(a.Failures, func(f Failure) bool { return f.Verdict != rank.New }),
		slices.ContainsFunc(a.Matches, func(m Match) bool { return m.Verdict != rank.Weak }):
		return rank.Similar
	case len(a.Failures) > 0 || in.inWords():
		return rank.New
	}
	return rank.NoFailure
}

func newFailure(f *signature.Failure) Failure {
	found := Failure{Failure: describe(f), Verdict: rank.New, Excerpt: f.Excerpt}
	for _, span := range f.Spans {
		found.Occurrences = append(found.Occurrences, Lines{Line: span.Line, First: span.FirstLine, Last: span.LastLine})
	}
	slices.SortStableFunc(found.Occurrences, func(a, b Lines) int { return cmp.Compare(a.Line, b.Line) })
	return found
}

// matches explains the best pairs, one for each issue.
func (in *inquiry) matches(ctx context.Context, pairs []rank.Pair, limit int) ([]Match, error) {
	matches := []Match{}
	for _, pair := range pairs {
		c := &in.candidates[pair.Candidate]
		if len(matches) == limit {
			break
		}
		if pair.Ruling == rank.Refused || slices.ContainsFunc(matches, func(m Match) bool { return m.Key == c.original.Key }) {
			continue
		}
		m, err := in.match(ctx, pair)
		if err != nil {
			return nil, err
		}
		matches = append(matches, m)
	}
	return matches, nil
}

func (in *inquiry) match(ctx context.Context, pair rank.Pair) (Match, error) {
	key := [2]int{pair.Failure, pair.Candidate}
	if m, ok := in.explained[key]; ok {
		return m, nil
	}
	c := &in.candidates[pair.Candidate]
	found, err := in.finding(pair)
	if err != nil {
		return Match{}, err
	}
	m := Match{
		Reference: referTo(c.original), Verdict: pair.Verdict, Confidence: rounded(pair.Confidence), Basis: basisOf(pair),
		Outcome: found.Outcome, Note: found.Note, Credits: found.Credits,
	}
	if c.original != c.brief {
		m.Via = new(referTo(c.brief))
	}
	if len(in.reading.Failures) > 0 {
		m.Failure = in.reading.Failures[pair.Failure].Signature
	}
	m.Advice = in.advice(pair, &m)
	m.Evidence, err = in.evidence(ctx, pair)
	in.explained[key] = m
	return m, err
}

func rounded(share float64) float64 { return math.Round(share*1e4) / 1e4 }
