package rank

// Doubt is a reason to distrust a report whose failure agrees with the paste's.
type Doubt int8

// The doubts.
const (
	NoDoubt Doubt = iota
	onlyAWarning
	tooGeneral
	incidental
	// otherReason is for a failure that has the calls or most of the message, but is not the same.
	otherReason
)

func (f *queryFailure) doubt(theirs *shape, p *Pair) Doubt {
	const most = 0.5
	switch {
	case !p.Same && (p.Signals[Frames] >= most || p.Signals[Message] >= most || f.sameKindAndFrame(theirs)):
		return otherReason
	case !p.Same:
		return NoDoubt
	case f.warning:
		return onlyAWarning
	case f.generic:
		return tooGeneral
	case theirs.incidental:
		return incidental
	}
	return NoDoubt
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
