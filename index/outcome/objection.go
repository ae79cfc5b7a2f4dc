package outcome

// readWithdrawal reads "I reverted this", "backed out 50cbd80" and "#12 was abandoned".
func (t *thread) readWithdrawal(s *statement, m cueMatch) {
	if !s.asserts(m) || s.has(cueUnfinished) {
		return
	}
	refs := s.refsAfter(m)
	if ref, ok := s.subject(m); ok {
		refs = []reference{ref}
	}
	named, whole := false, s.isAboutThisBug(m)
	for _, ref := range refs {
		ref = ref.asChange()
		if ref.isChange() {
			t.ruleOut(ref, s.passage)
			t.reverted[ref.name], named = m.cue == cueReverted, true
		}
		if ref.kind == refIssue {
			whole = ref.name == t.id
		}
	}
	// A backout notice links the commit that undoes the fix, not always the fix.
	backout := s.words[m.from].text != "reverted" && m.from == 0
	if m.cue == cueReverted && whole && (!named || backout || s.next(m) == "in" || s.next(m) == "this") {
		t.revertAll(s.passage)
	}
}

func (t *thread) ruleOut(change reference, p passage) {
	t.ruledOut[change.name] = p
	delete(t.offered, change.name)
	delete(t.landed, change.name)
}

// revertAll takes back every fix so far.
func (t *thread) revertAll(p passage) {
	if t.hasFix() {
		t.objection = p
	}
	t.fixes, t.merges, t.releases, t.pending = nil, nil, nil, pendingLinks{}
	t.proposal = passage{}
	t.offered = map[string]reference{}
}

func (t *thread) hasFix() bool { return len(t.fixes)+len(t.merges) > 0 }

// readRelapse reads "still fails" and "reopening", which count against all
// that was tried before them.
func (t *thread) readRelapse(s *statement, m cueMatch) {
	if !s.affirms(m) && !s.reportsFailedAttempt(m) || s.hasBetween(s.clauseStart(m), m.from, cuePlan) && m.cue == cueReopened {
		return
	}
	if m.cue == cueReopened {
		t.closed, t.closingReason, t.duplicate = passage{}, stateUnknown, duplicate{}
		t.dispute(s)
		return
	}
	t.rejectRemedies(s)
}

// rejectRemedies takes back the advice so far, and disputes the fixes.
func (t *thread) rejectRemedies(s *statement) {
	t.advice, t.workaround = passage{}, passage{}
	t.dispute(s)
}

// dispute records that the bug remained after the fixes so far.
func (t *thread) dispute(s *statement) {
	if !t.hasFix() || s.has(cueOther, cueDistinct) {
		return
	}
	t.objection, t.disputed = s.passage, s.passage
	if n := len(t.fixes); n > 0 && t.fixes[n-1].evidence == offered {
		t.ruleOut(t.fixes[n-1].ref, s.passage)
	}
}

// reportsFailedAttempt reports whether m reports a failure after something was tried, even
// though its sentence holds a condition: "even if I restart it, it still fails".
func (s *statement) reportsFailedAttempt(m cueMatch) bool {
	return !s.isQuestion() && s.hasWord(0, m.from, "even", "tried") && !s.hasBetween(s.predicateStart(m), m.from, cueNegation)
}

// readReproduction reads "I can reproduce this on 4.3", which disputes a fix only if that is the version said to hold it.
func (t *thread) readReproduction(s *statement, m cueMatch) {
	if !s.affirms(m) || len(t.fixes) == 0 {
		return
	}
	if refs := s.refsAfter(m); len(refs) > 0 && refs[0].kind == refVersion && refs[0].name == t.fixes[len(t.fixes)-1].ref.name {
		t.dispute(s)
	}
}
