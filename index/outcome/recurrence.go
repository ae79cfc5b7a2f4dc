package outcome

import (
	"slices"
	"strings"
)

var (
	// failureVerbs say that the trouble happened, in a tense that reports rather than predicts.
	failureVerbs = strings.Fields(`crashed crashes crashing failed fails failing broke breaks broken hung hangs hanging
		froze freezes freezing died dies dying segfaulted segfaults segfaulting panicked panics panicking stuck
		happened happens happening occurred occurs occurring appeared errored errors throws threw
		leaks leaking deadlocked deadlocks timed times reproduced reproduces`)
	// successWords between a failure and "again" show that it is the success that is back.
	successWords = strings.Fields("work works worked working fine ok passes passed passing green try tried trying run ran thanks")
	determiners  = strings.Fields("a an the my our those these")
	// otherTimes place a failure before the remedy, without it, or in a plan for next time.
	otherTimes = strings.Fields(`before previously originally whenever next remove removed removing undo undid
		revert reverted reverting`)
)

// readRecurrence reads "it came back", "it crashed again" and "it still hangs".
func (t *thread) readRecurrence(s *statement, m cueMatch) {
	if s.recurs(m) {
		t.rejectRemedies(s)
	}
}

// recurs reports whether m says, as a fact, that the failure remained or came back after a remedy.
func (s *statement) recurs(m cueMatch) bool {
	switch m.cue {
	case cueAgain:
		if !s.failureBefore(m) {
			return false
		}
	case cueStill:
		if !s.hasWord(m.to, m.to+2, failureVerbs...) {
			return false
		}
	case cueRecurred:
	default:
		return false
	}
	start := s.predicateStart(m)
	if s.isQuestion() || s.hasBetween(start, m.from, cueNegation) || s.hasWord(0, m.from, otherTimes...) {
		return false
	}
	if s.hasWord(start, m.from, "when", "will", "would", "may", "might", "should", "could") || s.hasWord(m.to, m.to+3, "without", "if") {
		return false
	}
	return !s.hasBetween(0, m.from, cueCondition) || s.reportsFailedAttempt(m) || s.hasWord(start, m.from, "until")
}

// failureBefore reports whether the adverb at m belongs to a verb of failure.
func (s *statement) failureBefore(m cueMatch) bool {
	for i := m.from - 1; i >= max(s.predicateStart(m), m.from-maxGap); i-- {
		if slices.Contains(successWords, s.words[i].text) {
			return false
		}
		if slices.Contains(failureVerbs, s.words[i].text) {
			return i == 0 || !slices.Contains(determiners, s.words[i-1].text)
		}
	}
	return false
}

// relapsesAfter reports whether the sentence goes on from m to say that the failure stayed or came back.
func (s *statement) relapsesAfter(m cueMatch) bool {
	return slices.ContainsFunc(s.cues, func(later cueMatch) bool {
		return later.from >= m.to && (later.cue == cueRelapse || s.recurs(later))
	})
}

// isTemporary reports whether the remedy at m worked only for a while: "fixed it for ten minutes".
func (s *statement) isTemporary(m cueMatch) bool {
	return s.next(m) == "for" && s.hasWord(m.to, m.to+maxGap, "while", "bit", "minute", "minutes", "hour", "hours")
}
