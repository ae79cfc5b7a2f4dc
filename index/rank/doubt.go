package rank

import "slices"

// Doubt is a reason to distrust a report that agrees with the paste's failure. With one, the match is never known.
type Doubt int8

// The doubts.
const (
	NoDoubt Doubt = iota
	onlyAWarning
	tooGeneral
	incidental
	// otherReason is for a failure that looks alike, but says something else.
	otherReason
)

// doubt takes the report's closest failure, or nil.
func (f *queryFailure) doubt(theirs *shape, p *Pair) Doubt {
	switch {
	case theirs != nil && !p.Same && f.hasOtherReason(theirs, &p.Signals):
		return otherReason
	case f.warning:
		return onlyAWarning
	case f.generic && (p.Same || len(f.frames) == 0):
		return tooGeneral
	case p.Same && theirs.incidental:
		return incidental
	}
	return NoDoubt
}

// hasOtherReason reports whether two traces have one place and different messages or, without traces to go by, two messages differ in a detail.
func (f *queryFailure) hasOtherReason(theirs *shape, s *Signals) bool {
	const most = 0.5
	switch {
	case slices.Equal(f.phrases, theirs.phrases):
		return false
	case len(f.frames) == 0 || len(theirs.frames) == 0:
		return s[Message] >= most
	}
	return s[Frames] >= most || f.sameKindAndFrame(theirs)
}

// Caveat says why a report with the same failure is not known, or is empty.
func (p *Pair) Caveat() string {
	switch {
	case !p.Same || p.Verdict == Known:
		return ""
	case p.Doubt == onlyAWarning:
		return "It is only a warning."
	case p.Doubt == tooGeneral:
		return "The message is too general to tell one bug from another."
	case p.Doubt == incidental:
		return "The report is mainly about another failure."
	case p.Signals[SharedBy] > 0:
		return "Other, unrelated reports have it too."
	}
	return "Little else in the log points at this report."
}
