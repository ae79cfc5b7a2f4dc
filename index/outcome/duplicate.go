package outcome

// duplicate is the report that the thread names as the original, and where it does so.
type duplicate struct {
	original string
	passage  passage
}

// dataWords show that a bare number is a repeated value, not a report.
var dataWords = []string{"key", "column", "row", "entry", "value", "record", "insert"}

// readDuplicate reads "duplicate of #12", but not "bug 12 is a duplicate of this".
func (t *thread) readDuplicate(s *statement, m cueMatch) {
	if m.cue == cueNotDuplicate {
		if s.affirms(m) {
			t.duplicate = duplicate{}
		}
		return
	}
	if !s.asserts(m) || s.has(cueUnfinished) || s.hasBetween(0, m.from, cueOther, cueDistinct) {
		return
	}
	if subject, ok := s.subject(m); ok && subject.kind != refVersion && subject.name != t.id {
		return
	}
	if original := s.original(m); original != "" && original != t.id {
		t.duplicate = duplicate{original, s.passage}
	}
}

// original returns the id of the issue that directly follows m.
func (s *statement) original(m cueMatch) string {
	const shortestBareID = 4
	for _, w := range s.words[m.to:min(m.to+maxGap, len(s.words))] {
		switch {
		case w.ref != nil && w.ref.kind == refIssue:
			return w.ref.name
		case w.text == s.next(m) && len(w.text) >= shortestBareID && isNumber(w.text) && !s.hasWord(0, len(s.words), dataWords...):
			return w.text
		case w.text == "," || w.ref != nil:
			return ""
		}
	}
	return ""
}
