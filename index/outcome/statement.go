package outcome

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/store/lists"
)

// statement is a sentence with the cues that were found in it.
type statement struct {
	passage
	words []word
	cues  []cueMatch
}

// cueMatch places a cue at words[from:to].
type cueMatch struct {
	cue      cue
	from, to int
}

// phrase is a run of words, each with its alternatives, that signals a cue.
type phrase struct {
	cue  cue
	rest [][]string
}

// phrasesByFirstWord indexes the lexicon, longest phrase first.
var phrasesByFirstWord = indexPhrases(lexicon)

func indexPhrases(lexicon map[cue][]string) map[string][]phrase {
	index := make(map[string][]phrase)
	for c, texts := range lexicon {
		for _, text := range texts {
			words := lists.Map(strings.Fields(text), func(choices string) []string { return strings.Split(choices, "|") })
			for _, first := range words[0] {
				index[first] = append(index[first], phrase{c, words[1:]})
			}
		}
	}
	for _, phrases := range index {
		slices.SortFunc(phrases, func(a, b phrase) int {
			return cmp.Or(len(b.rest)-len(a.rest), cmp.Compare(a.cue, b.cue))
		})
	}
	return index
}

func (p phrase) continuedBy(words []word) bool {
	return len(words) >= len(p.rest) && slices.EqualFunc(p.rest, words[:len(p.rest)],
		func(choices []string, w word) bool { return slices.Contains(choices, w.text) })
}

// parse makes s the statement of a sentence, reusing its memory. The longest
// phrase wins, so "not a bug" holds no negation and "fixed IP" no fix.
func (s *statement) parse(sentence passage, reportURL string) {
	s.passage, s.words, s.cues = sentence, appendWords(s.words[:0], sentence.text, reportURL), s.cues[:0]
	for i := 0; i < len(s.words); i++ {
		for _, p := range phrasesByFirstWord[s.words[i].text] {
			if p.continuedBy(s.words[i+1:]) {
				s.cues = append(s.cues, cueMatch{p.cue, i, i + 1 + len(p.rest)})
				i += len(p.rest)
				break
			}
		}
	}
}

// hasBetween reports whether one of the cues starts in words[from:to].
func (s *statement) hasBetween(from, to int, wanted ...cue) bool {
	return slices.ContainsFunc(s.cues, func(m cueMatch) bool {
		return from <= m.from && m.from < to && slices.Contains(wanted, m.cue)
	})
}

func (s *statement) has(wanted ...cue) bool { return s.hasBetween(0, len(s.words), wanted...) }

// clauseStart returns the index of the first word in the clause of m.
func (s *statement) clauseStart(m cueMatch) int {
	i := m.from
	for i > 0 && !s.words[i-1].isPunctuation() && s.words[i-1].text != "but" {
		i--
	}
	return i
}

// predicateStart is clauseStart, but stops at "and" too: a negation before that word does not reach m.
func (s *statement) predicateStart(m cueMatch) int {
	i := m.from
	for start := s.clauseStart(m); i > start && s.words[i-1].text != "and"; {
		i--
	}
	return i
}

// hasWord reports whether one of the texts is in words[from:to], where to may lie past the end.
func (s *statement) hasWord(from, to int, texts ...string) bool {
	return slices.ContainsFunc(s.words[from:min(to, len(s.words))], func(w word) bool { return slices.Contains(texts, w.text) })
}

func (s *statement) isQuestion() bool {
	return strings.HasSuffix(strings.TrimRight(s.text, " \r\n)!"), "?") || strings.Contains(s.text, "?)") || s.isInverted()
}

// isInverted recognises a question that lacks its mark: "was this fixed in 4.3".
func (s *statement) isInverted() bool {
	return len(s.words) > 2 && s.hasWord(0, 1, "is", "was", "has") && s.hasWord(1, 2, "this", "it", "that", "there")
}

// affirms reports whether m is not part of a question, a negation or a condition.
func (s *statement) affirms(m cueMatch) bool {
	return !s.isQuestion() && !s.hasBetween(s.clauseStart(m), m.from, cueNegation) && !s.hasBetween(0, m.from, cueCondition)
}

// asserts reports whether m is stated as a fact, rather than guessed or planned.
func (s *statement) asserts(m cueMatch) bool {
	return s.affirms(m) && !s.hasBetween(0, m.from, cueGuess) && !s.hasBetween(s.clauseStart(m), m.from, cuePlan) &&
		!s.hasBetween(m.to, m.to+5, cueGuess)
}

// leadIns may stand before a verb whose subject is the report or its fix, as
// in "I have just committed this" and "The issue is now fixed".
var leadIns = strings.Fields(`1 a all already also am and approved are as backport been both bug change
	changes confirmed cr error finally fix fixes good has have i indeed is issue it just lgtm looks mr now ok one passed
	patch patches pr problem prs pull request so thanks that the this ticket verified was we were yes`)

// isAboutThisBug reports whether the clause of m has only lead-ins before it, so that its subject is
// the report or its fix.
func (s *statement) isAboutThisBug(m cueMatch) bool {
	return !slices.ContainsFunc(s.words[s.clauseStart(m):m.from], func(w word) bool { return !slices.Contains(leadIns, w.text) })
}

// next returns the word after m, which is empty at the end of the sentence.
func (s *statement) next(m cueMatch) string {
	if m.to == len(s.words) {
		return ""
	}
	return s.words[m.to].text
}

// after returns the text that follows m.
func (s *statement) after(m cueMatch) string { return plainApostrophes(s.text)[s.words[m.to-1].end:] }

// maxGap is how many words may stand between a cue and what it refers to.
const maxGap = 6

// refsAfter returns the references that m introduces: those that follow it
// closely, until the sentence turns to something else.
func (s *statement) refsAfter(m cueMatch) []reference {
	var refs []reference
	for i, last := m.to, m.to; i < len(s.words) && i <= last+maxGap; i++ {
		if s.hasBetween(i, i+1, cueAside, cueDistinct, cueCause, cueNegation, cueCondition, cueGuess, cuePlan) {
			break
		}
		if ref := s.words[i].ref; ref != nil {
			refs, last = append(refs, *ref), i
		}
	}
	return refs
}

// subject returns the reference that stands closely before m, if one does.
func (s *statement) subject(m cueMatch) (reference, bool) {
	for i := m.from - 1; i >= max(0, m.from-maxGap) && !s.hasBetween(i, i+1, cueCause); i-- {
		if ref := s.words[i].ref; ref != nil {
			return *ref, true
		}
	}
	return reference{}, false
}

// changes returns the commits, pull requests and advisories that s names.
func (s *statement) changes() []reference {
	var refs []reference
	for _, w := range s.words {
		if w.ref != nil && w.ref.isChange() {
			refs = append(refs, *w.ref)
		}
	}
	return refs
}
