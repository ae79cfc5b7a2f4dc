package outcome

import (
	"maps"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var (
	// mainBranches are where a fix lands first.
	mainBranches = []string{"master", "main", "trunk", "mainline", "develop"}
	// landingWords may follow "committed" or "merged" when that is said of the fix.
	landingWords = []string{"", ",", ":", "this", "it", "to", "into", "in", "on", "as", "at", "and", "via", "thanks", "patch", "fix", "pr", "prs", "revision"}
	patchWords   = []string{"patch", "fix", "pr"}
)

// pendingLinks is an announced fix whose links are still to come in its comment.
type pendingLinks struct {
	kind    refKind
	passage passage
}

// claims reports whether m says, as a fact, that this bug was wholly fixed.
func (s *statement) claims(m cueMatch) bool {
	return s.asserts(m) && !s.has(cueUnfinished, cueAbandoned, cueReverted, cueReopened) &&
		!s.hasBetween(0, m.from, cueOther, cueDistinct) && !s.relapsesAfter(m) && !s.isTemporary(m)
}

// isAboutOther reports whether the subject of m is another issue.
func (t *thread) isAboutOther(s *statement, m cueMatch) bool {
	ref, ok := s.subject(m)
	return ok && ref.kind == refIssue && t.id != "" && ref.name != t.id && ref.name != t.duplicate.original
}

// addClaims records the changes among refs as fixes, or else the first ref.
func (t *thread) addClaims(s *statement, refs []reference, pulls evidence) {
	backport := lex.ContainsAny(s.text, "ackport", "herry", "stable/") && !s.namesMainBranch()
	named := false
	for _, ref := range refs {
		ref = ref.asChange()
		if ref.isChange() {
			f := fix{ref: ref, evidence: stated, backport: backport, passage: s.passage}
			if ref.kind == refPull {
				f.evidence = pulls
			}
			t.addFix(f)
			named = true
		}
	}
	if named {
		return
	}
	f := fix{evidence: stated, passage: s.passage}
	if len(refs) > 0 && refs[0].name != t.id {
		f.ref = refs[0]
	}
	t.addFix(f)
}

func (s *statement) namesMainBranch() bool { return s.hasWord(0, len(s.words), mainBranches...) }

// readFixedBy reads "fixed by #12", "fixed in 4.5" and "the fix is 50cbd80".
func (t *thread) readFixedBy(s *statement, m cueMatch) {
	refs := s.refsAfter(m)
	if !s.claims(m) || t.isAboutOther(s, m) {
		return
	}
	verb, named := s.words[m.from].text, slices.ContainsFunc(refs, func(r reference) bool { return r.asChange().isChange() })
	plain := s.isAboutThisBug(m) || s.hasBetween(0, m.from, cueClosing)
	released := plain && verb != "closing" && verb != "closed" && t.addReleases(s, m)
	switch {
	case named && (m.cue == cueFixIs || verb == "addressed"):
		t.addClaims(s, refs, offered)
	case named, released:
		t.addClaims(s, refs, stated)
	case verb == "closed", verb == "closing":
		t.readClosing(s, cueMatch{cueClosing, m.from, m.to})
	case strings.HasSuffix(s.next(m), "ing") && s.isAboutThisBug(m): // "solved by restarting it"
		t.setWorkaround(s)
	case verb == "fix" && (len(refs) == 0 || s.next(m) != "in"), verb == "addressed", verb == "corrected":
		// With no change named, these describe an approach or answer a review.
	case plain && (len(refs) > 0 || verb == "fixed" && s.namesMainBranch()):
		t.addClaims(s, refs, stated)
	}
}

// readFixes reads "50cbd80 fixes this", "restarting it solved the problem" and
// "that did the trick".
func (t *thread) readFixes(s *statement, m cueMatch) {
	if !s.claims(m) {
		return
	}
	ref, _ := s.subject(m)
	ref = ref.asChange()
	before := s.words[s.clauseStart(m):m.from]
	switch {
	case ref.isChange() && !s.hasBetween(0, m.from, cueCause):
		t.addClaims(s, []reference{ref}, offered)
	case len(before) > 1 && strings.HasSuffix(before[0].text, "ing") && !s.has(cueProposed, cueClosing) && !s.hasWord(s.clauseStart(m), m.from, patchWords...):
		t.setWorkaround(s)
	case s.isAboutThisBug(m) && len(s.changes()) > 0 && strings.HasSuffix(s.words[m.from].text, "ed"):
		t.addClaims(s, s.refsAfter(m), stated)
	case s.isAboutThisBug(m) && len(before) > 0 && slices.Contains([]string{"that", "this", "it"}, before[len(before)-1].text):
		t.readConfirmation(s, m)
	}
}

// readFixed reads "this has been fixed" and "closing as fixed".
func (t *thread) readFixed(s *statement, m cueMatch) {
	// With no subject, "Fixed." or "now fixed" more often answers a remark in a review.
	alone := m.to-m.from == 1 && (m.from == s.clauseStart(m) || s.words[s.clauseStart(m)].text == "now" ||
		!slices.Contains([]string{"", ",", "now", "already", "and"}, s.next(m)))
	if !alone && s.claims(m) && (s.isAboutThisBug(m) || s.hasBetween(s.clauseStart(m), m.from, cueClosing)) {
		t.addClaims(s, nil, stated)
	}
}

// readLanded reads "committed to trunk" and "the pull request was merged".
func (t *thread) readLanded(s *statement, m cueMatch) {
	if !s.claims(m) || s.has(cueCause) {
		return
	}
	// That a change merged does not make it the fix, unless it was offered as one.
	if ref, ok := s.subject(m); ok {
		ref = ref.asChange()
		t.landed[ref.name] = true
		if _, ok := t.offered[ref.name]; ok {
			t.addClaims(s, []reference{ref}, stated)
		}
		return
	}
	if !s.isAboutThisBug(m) || !s.saysFixLanded(m) {
		return
	}
	refs := slices.DeleteFunc(s.refsAfter(m), func(r reference) bool { return !r.asChange().isChange() })
	if len(refs) == 0 && s.words[m.from].text == "pushed" && !s.namesMainBranch() {
		return
	}
	if len(refs) == 0 && len(t.offered) == 1 && s.words[m.from].text == "merged" {
		refs = slices.Collect(maps.Values(t.offered))
	}
	for _, ref := range refs {
		t.landed[ref.name] = true
	}
	t.addClaims(s, refs, stated)
	t.pending = pendingLinks{refCommit, s.passage}
}

// saysFixLanded tells "committed the patch" from "committed the transaction".
func (s *statement) saysFixLanded(m cueMatch) bool {
	if next := s.next(m); next == "the" || next == "a" {
		return s.hasWord(m.to, m.to+3, patchWords...)
	}
	return slices.Contains(landingWords, s.next(m)) || s.words[m.to].ref != nil || m.to-m.from > 1
}

// readAnnouncement reads the opening of a push notice or an errata notice.
func (t *thread) readAnnouncement(s *statement, m cueMatch) {
	switch {
	case m.cue == cuePushedBy && m.from == 0:
		t.pending = pendingLinks{refCommit, s.passage}
		if changes := s.changes(); len(changes) > 0 {
			t.addClaims(s, changes, stated)
		}
	case m.cue == cueAdvisory && s.affirms(m) && (s.words[m.from].text != "stable" || s.has(cueLanded) && s.asserts(m)):
		t.addClaims(s, s.changes(), stated)
		t.pending = pendingLinks{refAdvisory, s.passage}
	}
}

// readPendingLinks reads the links that follow an announced fix. A commit must start its line, or it
// may be part of some other remark.
func (t *thread) readPendingLinks(s *statement) {
	if t.pending.kind == refNone {
		return
	}
	for i, w := range s.words {
		labelled := i == 0 || i == 2 && s.words[1].text == ":" && len(s.words) == 3 && len(s.cues) == 0
		if w.ref != nil && w.ref.kind == t.pending.kind && (w.ref.kind == refAdvisory || labelled && !s.has(cueCause, cueOther, cueDistinct)) {
			t.addFix(fix{ref: *w.ref, evidence: stated, passage: t.pending.passage})
		}
	}
}

// readProposal reads "patch attached" and "PR: #12".
func (t *thread) readProposal(s *statement, m cueMatch) {
	if !s.affirms(m) || s.has(cueOther, cueDistinct, cueCause, cueAbandoned, cueLanded) {
		return
	}
	refs := slices.DeleteFunc(s.refsAfter(m), func(r reference) bool { return r.kind != refPull })
	if m.to-m.from > 1 && s.words[m.to-1].text != "request" {
		t.proposal = s.passage
	}
	// Further into a sentence, a pull request is more often cited than offered.
	if len(refs) == 0 || m.from > 3 {
		return
	}
	t.proposal = s.passage
	for _, ref := range refs {
		t.offered[ref.name] = ref
	}
}
