package outcome

import (
	"slices"
	"strings"
)

// shortDenials count against a remedy only as whole sentences: "no change is needed" does not.
var shortDenials = []string{
	"no change", "still no change", "it is back", "it is back again", "does not work", "not working", "still nothing",
	"no it is not", "no it does not", "no it was not",
}

// readShortDenial reads a reply such as "No change."
func (t *thread) readShortDenial(s *statement) {
	const longest = 6 // words
	if len(s.words) > longest || s.isQuestion() {
		return
	}
	var texts []string
	for _, w := range s.words {
		if !w.isPunctuation() && !slices.Contains([]string{"unfortunately", "sadly", "nope", "sorry"}, w.text) {
			texts = append(texts, w.text)
		}
	}
	if slices.Contains(shortDenials, strings.Join(texts, " ")) {
		t.rejectRemedies(s)
	}
}

// readMisfiling reads "sorry, wrong bug", which takes back what the comment before it claimed.
func (t *thread) readMisfiling(s *statement, m cueMatch) {
	if !s.asserts(m) {
		return
	}
	t.fixes = slices.DeleteFunc(t.fixes, func(f fix) bool { return f.passage.part == s.part-1 })
	t.releases = slices.DeleteFunc(t.releases, func(r release) bool { return r.passage.part == s.part-1 })
	if t.duplicate.passage.part == s.part-1 {
		t.duplicate = duplicate{}
	}
}

// readDistinction reads "#12 is a different problem", said of the supposed original or fix.
func (t *thread) readDistinction(s *statement, m cueMatch) {
	if !s.affirms(m) {
		return
	}
	ref, ok := s.subject(m)
	if refs := s.refsAfter(m); !ok && len(refs) > 0 {
		ref, ok = refs[0], true
	}
	if !ok {
		return
	}
	if ref.name == t.duplicate.original {
		t.duplicate = duplicate{}
	}
	ref = ref.asChange()
	if ref.isChange() {
		t.ruleOut(ref, s.passage)
	}
}
