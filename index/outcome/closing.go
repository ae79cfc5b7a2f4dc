package outcome

// reasonStates gives the verdict that each kind of reason supports.
var reasonStates = map[cue]state{
	cueNotABug:     stateNotABug,
	cueWontFix:     stateWontFix,
	cueUndiagnosed: stateUndiagnosed,
	cueExpired:     stateUndiagnosed,
}

// readClosing reads that a report is being closed, or a reason for closing it. A reason counts when
// the two are close together.
func (t *thread) readClosing(s *statement, m cueMatch) {
	if !s.affirms(m) {
		return
	}
	if reason, ok := reasonStates[m.cue]; ok {
		t.reasons[reason] = s.passage
	}
	if m.cue == cueExpired || m.cue == cueClosing && !s.hasBetween(s.clauseStart(m), m.from, cuePlan, cueGuess) {
		t.closed = s.passage
	}
	for _, reason := range []state{stateUndiagnosed, stateWontFix, stateNotABug} {
		if p := t.reasons[reason]; p.near(t.closed) && (!t.reasons[t.closingReason].near(t.closed) || !t.reasons[t.closingReason].after(p)) {
			t.closingReason = reason
		}
	}
}

// near reports whether p and q are within a few sentences of each other.
func (p passage) near(q passage) bool {
	return p.found() && q.found() && p.part == q.part && max(p.offset-q.offset, q.offset-p.offset) <= maxQuote
}

// verdict returns why the report was closed without a fix, or stateUnknown.
func (t *thread) verdict(s state) state {
	switch {
	case s >= stateNotABug:
		return s
	case t.closingReason != stateUnknown:
		return t.closingReason
	case s == stateUnknown:
		return stateUnknown
	}
	// The report is closed, so a reason in its last comment needs no "closing".
	for _, reason := range []state{stateNotABug, stateWontFix, stateUndiagnosed} {
		if p := t.reasons[reason]; p.found() && int(p.part) == len(t.report.Comments) {
			return reason
		}
	}
	if s == stateNotPlanned {
		return stateWontFix
	}
	return stateUnknown
}
