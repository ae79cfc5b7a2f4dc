package rank

import "slices"

// Override is what a correction or a rule says of a failure and a candidate. It outweighs every signal.
type Override int8

// The overrides, from weakest to strongest.
const (
	NoOverride Override = iota
	// TentativeRuleHit means that a tentative rule hit, and RuleHit that any other rule did.
	TentativeRuleHit
	RuleHit
	// Confirmed is the latest "this is it" correction, and ConfirmedEarlier an earlier one. Refused is "not the same".
	ConfirmedEarlier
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
	confirmedBefore
	confirmedByPerson
)

func (c *Candidate) override(failure int) Override {
	if failure < len(c.Overrides) {
		return c.Overrides[failure]
	}
	return NoOverride
}

// applyOverrides overrides the verdicts of one failure's pairs, and sets their priorities.
func applyOverrides(pairs []Pair, candidates []Candidate) {
	general := func(p Pair) bool { return candidates[p.Candidate].General }
	// General advice ranks below a real report of the failure, and is only similar if that report is.
	isReal := func(p Pair) bool {
		const sameMessage = 0.8
		return !general(p) && p.Verdict != Weak && (p.Same || p.Signals[Message] >= sameMessage)
	}
	advised := slices.ContainsFunc(pairs, func(p Pair) bool { return general(p) && (p.Override == RuleHit || p.Verdict == Known) })
	suggested := slices.ContainsFunc(pairs, func(p Pair) bool { return p.Override == TentativeRuleHit })
	doubted := slices.ContainsFunc(pairs, isReal) && !slices.ContainsFunc(pairs, func(p Pair) bool { return p.Verdict == Known })
	for i := range pairs {
		switch p := &pairs[i]; {
		case p.Override == Confirmed:
			p.Verdict, p.Confidence, p.Caveat, p.priority = Known, 1, "", confirmedByPerson
		case p.Override == ConfirmedEarlier:
			p.Verdict, p.Confidence, p.Caveat, p.priority = Known, 1, "", confirmedBefore
		case p.Override == RuleHit && !general(*p):
			p.Verdict, p.Confidence, p.Caveat, p.priority = Known, 1, "", matchedByRule
		case p.Override == RuleHit && doubted:
			p.Verdict, p.priority = Similar, generalAdvice
		case p.Override == RuleHit:
			p.Verdict, p.Confidence, p.priority = Known, 1, generalAdvice
		case p.Verdict == Known && general(*p):
			p.priority = generalAdvice
		case p.Verdict == Known:
			p.priority = knownBySignals
		case (advised || suggested) && isReal(*p):
			p.priority = beforeGeneralAdvice
		case p.Override == TentativeRuleHit || (suggested && p.Verdict == Similar):
			p.Verdict, p.priority = Similar, beforeWeak
		}
	}
}
