package rank

import (
	"math"
	"slices"
)

// Verdict says how well a report answers a failure, or the reports a paste.
type Verdict string

// A pair is Known, Similar or Weak. A failure is Known, Similar or New, and a
// paste may also have NoFailure.
const (
	Known     Verdict = "known"
	Similar   Verdict = "similar"
	Weak      Verdict = "weak"
	New       Verdict = "new"
	NoFailure Verdict = "no_failure"
)

// If more separate issues than this share a signature, it is treated as a symptom with many
// causes. The limit is lower for a message without frames.
const (
	maxIssues         = 6
	maxIssuesNoFrames = 2
)

// minConfidence is the lowest confidence at which a pair can be similar.
const minConfidence = 0.02

// isSame reports whether two failures are one: by signature, or because the same
// message is thrown by the same function and most of the calls above it agree.
// A refactoring between two versions changes a caller or two.
func (f *queryFailure) isSame(theirs *shape, s *Signals) bool {
	const mostCalls = 0.7
	if s[Signature] == 1 {
		return true
	}
	// Without a message, only the caller tells two failures of a shared helper apart.
	sameCaller := f.callerAmong(theirs) || theirs.callerAmong(&f.shape)
	return s[Frames] >= mostCalls && f.sameKindAndFrame(theirs) && slices.Equal(f.phrases, theirs.phrases) && (len(f.phrases) > 0 || sameCaller)
}

// callerAmong reports whether the other trace has this one's caller, though a call may have been put in between.
func (s *shape) callerAmong(other *shape) bool {
	return len(s.frames) > 1 && slices.Contains(other.frames[:min(len(other.frames), 3)], s.frames[1])
}

// demoteOutscored demotes from known to similar the first failure's reports that score clearly below a report without the
// failure. The failure is then a symptom with several causes, and the rest of the log points at another.
func (r *Ranking) demoteOutscored() {
	const clearly = 0.5
	rival := math.Inf(-1)
	for c, p := range r.ByFailure[0] {
		if !slices.ContainsFunc(r.ByFailure, func(pairs []Pair) bool { return pairs[c].Verdict == Known }) {
			rival = max(rival, p.Score)
		}
	}
	for i := range r.ByFailure[0] {
		if p := &r.ByFailure[0][i]; p.Verdict == Known && rival-p.Score > clearly {
			p.Verdict, p.Caveat = Similar, "Another report fits the log better."
		}
	}
}

// judgeSame gives a verdict to the pairs whose candidate has the failure itself.
func (f *queryFailure) judgeSame(pairs []Pair, candidates []Candidate) {
	issues := map[int]bool{}
	for i := range pairs {
		if p := &pairs[i]; p.Same {
			issues[p.issue] = true
		}
	}
	for i := range pairs {
		if p := &pairs[i]; p.Same {
			p.Verdict = Known
			p.Caveat = f.caveat(&candidates[p.Candidate].Profile.failures[p.Theirs], len(issues))
			if p.Caveat != "" {
				p.Verdict = Similar
			}
		}
	}
}

// caveat says why a report with the same failure is not its known issue, or returns "".
func (f *queryFailure) caveat(theirs *shape, issues int) string {
	switch {
	case f.warning:
		return "It is only a warning."
	case f.generic:
		return "The message is too general to tell one bug from another."
	case theirs.incidental:
		return "The report is mainly about another failure."
	case issues > maxIssues || (len(f.frames) == 0 && issues > maxIssuesNoFrames):
		return "Several unrelated reports have it too."
	}
	return ""
}

// judgeRemaining tells the similar from the weak among the pairs that have no verdict yet.
func (q *Query) judgeRemaining(f *queryFailure, pairs []Pair, candidates []Candidate) {
	for i := range pairs {
		if p := &pairs[i]; p.Verdict == "" {
			p.Verdict = Weak
			if p.Confidence >= minConfidence && q.resembles(f, p, candidates[p.Candidate].Profile) {
				p.Verdict = Similar
			}
		}
	}
}

// resembles reports whether a pair agrees enough to be worth a person's look.
func (q *Query) resembles(f *queryFailure, p *Pair, report *Profile) bool {
	s := &p.Signals
	sameTopic := s[Description] >= 0.6 || s[Titles] >= 0.7 || s[Title] >= 0.45
	// A long enough report has every word of any message, so it must also be on the topic.
	hasTheWords := s[MessageWords] >= 0.7 && s[Text] >= 0.38
	if f.signature == "" {
		return q.words && (sameTopic || hasTheWords)
	}
	sameMessage := !f.generic && (s[Message] >= 0.55 || hasTheWords)
	samePlace := s[Frames] >= 0.5 || (p.Theirs >= 0 && f.sameKindAndFrame(&report.failures[p.Theirs]))
	aboutThisFailure := p.Failure == 0 && sameTopic && (s[MessageWords] >= 0.3 || s[FrameNamed] == 1)
	return sameMessage || samePlace || aboutThisFailure
}

// sameKindAndFrame reports whether two failures are one exception from one function.
func (s *shape) sameKindAndFrame(other *shape) bool {
	return s.kind != 0 && s.kind == other.kind && len(s.frames) > 0 && len(other.frames) > 0 && s.frames[0] == other.frames[0]
}
