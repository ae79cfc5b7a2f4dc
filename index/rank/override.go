package rank

import "slices"

// Ruling is what a correction or a rule says of a failure and a candidate. It outweighs every signal.
type Ruling int8

// The overrides, from weakest to strongest.
const (
	Unruled Ruling = iota
	// Suggested means that a tentative rule hit, and Ruled that any other rule did.
	Suggested
	Ruled
	// Confirmed is the latest "this is it" correction, and Overtaken an earlier one. Refused is "not the same".
	Overtaken
	Confirmed
	Refused
)

// priority orders pairs before their scores do. Higher comes first.
type priority int8

const (
	byScore priority = iota
	beforeWeak
	generalAdvice
	beforeGeneralAdvice
	knownBySignals
	matchedByRule
	confirmedEarlier
	confirmedByPerson
)

func (c *Candidate) override(failure int) Ruling {
	if failure < len(c.Rulings) {
		return c.Rulings[failure]
	}
	return Unruled
}

// applyOverrides overrides the verdicts of one failure's pairs, and sets their priorities.
func applyOverrides(pairs []Pair, candidates []Candidate) {
	general := func(p Pair) bool { return candidates[p.Candidate].General }
	// General advice ranks below a real report of the failure, and is only similar if that report is.
	isReal := func(p Pair) bool {
		const sameMessage = 0.8
		return !general(p) && p.Verdict != Weak && (p.Same || p.Signals[Message] >= sameMessage)
	}
	advised := slices.ContainsFunc(pairs, func(p Pair) bool { return general(p) && (p.Ruling == Ruled || p.Verdict == Known) })
	suggested := slices.ContainsFunc(pairs, func(p Pair) bool { return p.Ruling == Suggested })
	doubted := slices.ContainsFunc(pairs, isReal) && !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Verdict == Known })
	for i := range pairs {
		switch p := &pairs[i]; {
		case p.Ruling == Confirmed:
			p.Verdict, p.Confidence, p.Caveat, p.priority = Known, 1, "", confirmedByPerson
		case p.Ruling == Overtaken:
			p.Verdict, p.Confidence, p.Caveat, p.priority = Known, 1, "", confirmedEarlier
		case p.Ruling == Ruled && !general(*p):
			p.Verdict, p.Confidence, p.Caveat, p.priority = Known, 1, "", matchedByRule
		case p.Ruling == Ruled && doubted:
			p.Verdict, p.priority = Similar, generalAdvice
		case p.Ruling == Ruled:
			p.Verdict, p.Confidence, p.priority = Known, 1, generalAdvice
		case p.Verdict == Known && general(*p):
			p.priority = generalAdvice
		case p.Verdict == Known:
			p.priority = knownBySignals
		case (advised || suggested) && isReal(*p):
			p.priority = beforeGeneralAdvice
		case p.Ruling == Suggested || (suggested && p.Verdict == Similar):
			p.Verdict, p.priority = Similar, beforeWeak
		}
	}
}
