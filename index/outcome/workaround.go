package outcome

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// readWorkaround reads "as a workaround, ..." and "I fixed it by ...".
func (t *thread) readWorkaround(s *statement, m cueMatch) {
	if !s.affirms(m) || s.hasBetween(0, m.from, cueGuess) {
		return
	}
	if m.cue == cueSelfHelp {
		if slices.ContainsFunc(s.refsAfter(m), reference.isChange) {
			t.readFixedBy(s, m)
			return
		}
		if !s.asserts(m) {
			return
		}
	}
	switch after := len(s.words) - m.to; {
	case s.next(m) == "," && s.hasBetween(m.to, m.to+2, cueAside): // "fine as a workaround, but"
	case after < 2 && m.from < maxGap: // too short to hold the advice itself
		t.setWorkaroundAfter(s.passage)
	default:
		t.setWorkaround(s)
	}
}

// setWorkaround records s as the workaround. If s ends in a colon, the paragraph after it is included.
func (t *thread) setWorkaround(s *statement) {
	if strings.HasSuffix(strings.TrimSpace(s.text), ":") {
		t.setWorkaroundAfter(s.passage)
	} else if !lex.ContainsAny(lower(s.text), denials...) {
		t.workaround = s.passage
	}
}

// readHeading reads the word "Workaround" standing alone above its advice.
func (t *thread) readHeading(s *statement) {
	if len(s.words) == 1 && s.words[0].text == "workaround" && !s.isQuestion() {
		t.setWorkaroundAfter(s.passage)
	}
}

// placeholders are what people write under a heading that does not apply.
var placeholders = []string{"", "none", "no", "na", "unknown", "noneknown", "nonefound", "notknown", "noresponse", "tbd"}

// denials say, under a heading that promises one, that there is no workaround.
var denials = []string{"no workaround", "no known", "none known", "none found", "none at "}

// setWorkaroundAfter takes the paragraph after an introduction as the workaround.
func (t *thread) setWorkaroundAfter(intro passage) {
	text := t.report.Body
	if intro.part > 0 {
		text = t.report.Comments[intro.part-1].Body
	}
	text = text[intro.offset:min(len(text), intro.offset+len(intro.text)+2*maxQuote)]
	advice := strings.TrimLeft(text[len(intro.text):], " \t\r\n=-")
	start := len(text) - len(advice)
	for _, blank := range []string{"\n\n", "\n\r\n"} {
		advice, _, _ = strings.Cut(advice, blank)
	}
	if !slices.Contains(placeholders, fold(advice)) && !strings.HasPrefix(advice, "##") && !lex.ContainsAny(lower(advice), denials...) {
		intro.text = strings.ToValidUTF8(text[:start+len(advice)], "")
		t.workaround = intro
	}
}

// readAdvice notes a suggestion, which is offered only once it is confirmed.
func (t *thread) readAdvice(s *statement, m cueMatch) {
	request := m.from <= 3 && !s.hasBetween(0, m.from, cueNegation) && s.words[0].text != "i" && s.words[0].text != "we"
	if request && len(s.words)-m.to >= 2 && len(s.changes()) == 0 {
		t.advice = s.passage
	}
}

// readConfirmation reads "that worked" as said of the latest advice, if that
// was given just before.
func (t *thread) readConfirmation(s *statement, m cueMatch) {
	const recent = 2 // comments
	// One comment holds the whole thread when a page was saved as text.
	reply := s.part > t.advice.part || len(t.report.Comments) == 1
	if t.advice.found() && reply && s.part-t.advice.part <= recent && s.asserts(m) && s.isAboutThisBug(m) && !s.isTemporary(m) {
		t.workaround = t.advice
	}
}
