// Package rank scores candidate reports against a paste by named signals, and
// decides whether each is the same issue, a similar one or neither. It does no I/O.
package rank

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// Candidate is a report that may answer a paste.
type Candidate struct {
	Profile *Profile
	Created time.Time
	// Issue is the same for a report and its duplicates.
	Issue string
	// General is set for general advice, as opposed to a report of one bug.
	General bool
	// Overrides has one for each of the paste's failures, or none at all.
	Overrides []Override
}

// Pair is one failure of the paste set against one candidate.
type Pair struct {
	// Failure and Candidate are indexes into the paste's failures and the
	// candidates. Theirs is the candidate's closest failure, or -1 if none is close.
	Failure, Candidate, Theirs int
	Signals                    Signals
	Score, Confidence          float64
	// issue is the index of the first candidate of the same issue.
	issue int
	// Same is set when the candidate has the failure itself.
	Same     bool
	Override Override
	priority priority
	// logShare is the logarithm of the share of the odds that the pair's issue has.
	logShare float64
	Verdict  Verdict
	// Caveat says why the same failure is not called known.
	Caveat string
}

// SameIssue reports whether two pairs' reports are duplicates.
func (p Pair) SameIssue(other Pair) bool { return p.issue == other.issue }

// Ranking holds every pair of a failure and a candidate.
type Ranking struct {
	// ByFailure lists the candidates for each failure, best first. A paste without
	// failures has one list.
	ByFailure [][]Pair
	// Overall lists each candidate once, with the failure that it answers best.
	Overall []Pair
}

// Rank compares the paste with each candidate.
func (q *Query) Rank(m *Model, candidates []Candidate) Ranking {
	r := Ranking{ByFailure: make([][]Pair, len(q.failures))}
	for c := range candidates {
		whole := q.wholeSignals(&candidates[c])
		issue := slices.IndexFunc(candidates, func(other Candidate) bool { return other.Issue == candidates[c].Issue })
		for f := range q.failures {
			pair := q.failures[f].pair(candidates[c].Profile, whole)
			pair.Failure, pair.Candidate, pair.issue = f, c, issue
			pair.Signals[Later], pair.Override = indicator(f > 0), candidates[c].override(f)
			if pair.Override == Refused {
				pair.Same, pair.Verdict, pair.Signals = false, Weak, Signals{}
			}
			r.ByFailure[f] = append(r.ByFailure[f], pair)
		}
	}
	for f, pairs := range r.ByFailure {
		capRecency(pairs)
		m.score(pairs)
		q.failures[f].judgeSame(pairs, candidates)
	}
	r.demoteOutscored()
	for f, pairs := range r.ByFailure {
		m.calibrate(pairs)
		q.judgeRemaining(&q.failures[f], pairs, candidates)
		applyOverrides(pairs, candidates)
	}
	for c := range candidates {
		best := r.ByFailure[0][c]
		for _, pairs := range r.ByFailure[1:] {
			if betterAnswer(pairs[c], best) < 0 {
				best = pairs[c]
			}
		}
		// A report refused for the likeliest cause is listed only if it is known for another failure.
		if r.ByFailure[0][c].Override != Refused || best.Verdict == Known {
			r.Overall = append(r.Overall, best)
		}
	}
	slices.SortStableFunc(r.Overall, betterOverall)
	for _, pairs := range r.ByFailure {
		slices.SortStableFunc(pairs, betterAnswer)
	}
	return r
}

// betterAnswer puts what is taught or known first, and then orders by score.
func betterAnswer(a, b Pair) int {
	return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(b.Score, a.Score))
}

// betterOverall is betterAnswer, except that priority counts only for the paste's first
// failure: a known side effect does not explain the paste.
func betterOverall(a, b Pair) int {
	explains := func(p Pair) float64 { return float64(p.priority) * indicator(p.Failure == 0) }
	return cmp.Or(cmp.Compare(explains(b), explains(a)), cmp.Compare(b.Score, a.Score))
}

// pair compares a failure with a report, and with the closest of its failures.
func (f *queryFailure) pair(p *Profile, s Signals) Pair {
	s[Aside], s[Focus], s[MessageWords] = indicator(f.aside), f.focus.overlap(p).similarity(description), f.message.overlap(p).covered()
	s[FrameNamed] = indicator(len(f.frames) > 0 && p.use(f.frames[0]) != 0)
	best := Pair{Theirs: -1, Signals: s}
	closeness := func(s *Signals) float64 { return 3*s[Signature] + s[Message] + s[Frames] }
	for i := range p.failures {
		f.compare(&p.failures[i], &s)
		if closeness(&s) > closeness(&best.Signals) {
			best.Theirs, best.Signals = i, s
		}
	}
	best.Same = best.Theirs >= 0 && f.isSame(&p.failures[best.Theirs], &best.Signals)
	if len(f.frames) > 0 && len(p.failures) > 0 && len(p.failures[0].frames) > 0 {
		best.Signals[OtherTrace] = 1 - best.Signals[Frames]
	}
	return best
}

// capRecency keeps age from ranking a report with the same failure below a newer one without it. It caps
// the recency of the others at that of the oldest report with the failure.
func capRecency(pairs []Pair) {
	ceiling := math.Inf(1)
	for i := range pairs {
		if p := &pairs[i]; p.Same {
			ceiling = min(ceiling, p.Signals[Recency])
		}
	}
	for i := range pairs {
		if p := &pairs[i]; !p.Same {
			p.Signals[Recency] = min(p.Signals[Recency], ceiling)
		}
	}
}
