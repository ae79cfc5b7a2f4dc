package outcome

import (
	"cmp"
	"slices"
)

// evidence is how strong the grounds are for calling something the fix.
type evidence uint8

const (
	offered   evidence = iota // "#12 fixes this", which may never have merged
	stated                    // someone says that it was fixed
	mentioned                 // a merged commit cites the bug without saying how
	merged                    // a merged commit closes the bug
	recorded                  // the tracker says that this change closed the bug
)

// fix is one claim that the bug was fixed. Its ref is zero if it names nothing.
type fix struct {
	ref      reference
	evidence evidence
	backport bool
	passage  passage
}

func (t *thread) addFix(f fix) {
	t.fixes = append(t.fixes, f)
	if f.evidence == offered {
		t.proposal = f.passage
	} else {
		t.objection = passage{}
	}
}

// validFixes returns the fixes that are still valid at the end of the thread, given the state in the
// report's fields. The most useful comes first.
func (t *thread) validFixes(s state) []fix {
	claimed, fixes := t.claimedFixes(s), t.recordedFixes(s)
	if len(fixes) == 0 {
		return claimed
	}
	for _, f := range claimed {
		if i := slices.IndexFunc(fixes, func(o fix) bool { return o.ref.name == f.ref.name }); i >= 0 {
			fixes[i].passage = cmp.Or(fixes[i].passage, f.passage)
		}
	}
	// Of the thread's claims, only a bot's merge notice and a backport are added to the tracker's fixes.
	return append(fixes, slices.DeleteFunc(claimed, func(f fix) bool { return f.evidence < merged && !f.backport })...)
}

// recordedFixes returns the changes that the tracker says closed the bug, unless it was reopened or declined since.
func (t *thread) recordedFixes(s state) (fixes []fix) {
	if s == stateOpen || s == stateInReview || s.declined() {
		return nil
	}
	for _, link := range t.report.FixedBy {
		ref := changeAt(link)
		switch {
		case isCommitID(link):
			ref = commitRef(link, link)
		case !ref.isChange() && isLink(link):
			ref = reference{refPull, link, link}
		}
		if ref.isChange() && (!t.reverted[ref.name] || t.landed[ref.name]) {
			fixes = append(fixes, fix{ref: ref, evidence: recorded})
		}
	}
	return fixes
}

// claimedFixes returns the fixes that the thread names and does not take back.
func (t *thread) claimedFixes(s state) []fix {
	if t.objection.found() && !s.confirmsFix() {
		return nil
	}
	fixes := slices.DeleteFunc(slices.Concat(t.mergedFixes(), t.fixes), func(f fix) bool { return !t.isValid(f, s) })
	// If the bug remained after a claimed fix and a later fix is named, only the later one counts.
	if slices.ContainsFunc(fixes, func(f fix) bool { return f.ref.kind != refNone && f.passage.after(t.disputed) }) {
		fixes = slices.DeleteFunc(fixes, func(f fix) bool { return f.evidence <= stated && t.disputed.after(f.passage) })
	}
	// If a bot names the commit that closed the bug, people's claims are dropped.
	best := stated
	for _, f := range fixes {
		if f.ref.isChange() {
			best = max(best, f.evidence)
		}
	}
	fixes = slices.DeleteFunc(fixes, func(f fix) bool { return best > stated && f.evidence < best })
	slices.SortStableFunc(fixes, func(a, b fix) int { return cmp.Compare(b.rank(), a.rank()) })
	return fixes
}

func (t *thread) isValid(f fix, s state) bool {
	out, ruledOut := t.ruledOut[f.ref.name]
	mergedSince := f.evidence == stated && f.passage.after(out) && t.landed[f.ref.name]
	if ruledOut && (f.evidence < mentioned || out.after(f.passage)) && !mergedSince {
		return false
	}
	switch {
	case s.declined():
		return f.evidence == merged
	case f.evidence == offered:
		confirmed := s.confirmsFix() || s == stateClosed && len(t.reasons) == 0
		return confirmed || s == stateDuplicate || t.duplicate.original != "" || t.landed[f.ref.name]
	}
	return true
}

// rank puts a change to the main branch before a backport, both before an
// advisory, and those before a mere version.
func (f fix) rank() int {
	if f.ref.kind < refPull {
		return int(f.ref.kind)
	}
	if f.backport {
		return int(refPull)
	}
	return int(refCommit)
}

// hasOwnFix reports whether a bug that was called a duplicate at p got
// a fix of its own nonetheless.
func hasOwnFix(fixes []fix, p passage) bool {
	return slices.ContainsFunc(fixes, func(f fix) bool {
		return f.evidence >= mentioned || f.evidence == stated && f.ref.kind == refNone && f.passage.part > p.part
	})
}

// links lists each change once.
func links(fixes []fix) []string {
	list, seen := []string{}, map[string]bool{}
	for _, f := range fixes {
		if f.ref.isChange() && f.ref.link != "" && !seen[f.ref.name] {
			list, seen[f.ref.name] = append(list, f.ref.link), true
		}
	}
	return list
}
