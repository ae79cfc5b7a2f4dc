package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// opening returns a rule for lines that start in one of a few ways, which "|" separates.
func opening(starts, pattern string, form Form, sample string) lineRule {
	r := newRule("", pattern, form, sample)
	r.starts = strings.Split(starts, "|")
	return r
}

// numbered narrows a rule to the lines that start with a digit.
func (r lineRule) numbered() lineRule { return r.startingWith("0123456789") }

// startingWith narrows a rule to the lines that start with one of some characters.
func (r lineRule) startingWith(characters string) lineRule {
	r.starts = strings.Split(characters, "")
	return r
}

// above narrows a rule to the lines that have a match of pattern at most reach lines below.
func (r lineRule) above(reach int, pattern string) lineRule {
	r.reach, r.below = reach, regexp.MustCompile(pattern)
	return r
}

// ruleSet holds a long table of rules, so that a line is tried against only a few. A rule without
// starts is tried on the lines that have a word of trouble or an error's level.
type ruleSet struct {
	rules []lineRule
	// calm and troubled list the rules for each kind of line by its first byte, in the table's order.
	calm, troubled [256][]gated[lineRule]
}

// gated is a rule behind a gate that most of the lines that it does not read fail.
type gated[Rule lineRule | eventRule] struct {
	gate logtext.Gate
	rule *Rule
}

func newRuleSet(rules ...lineRule) *ruleSet {
	s := &ruleSet{rules: rules}
	for i := range rules {
		r := &rules[i]
		g := gated[lineRule]{logtext.NewGate(r.gate, r.starts...), r}
		for first := range s.calm {
			fits := slices.ContainsFunc(r.starts, func(start string) bool { return int(start[0]) == first })
			if fits {
				s.calm[first] = append(s.calm[first], g)
			}
			if fits || r.starts == nil {
				s.troubled[first] = append(s.troubled[first], g)
			}
		}
	}
	return s
}

// find returns the failure that the first fitting rule reads from line i, or nil, and the line that states it.
func (w *Window) find(s *ruleSet, i int) (*Finding, int) {
	l := &w.Lines[i]
	rules := s.calm[l.Text[0]]
	if l.Trouble || l.Level >= logtext.LevelError {
		rules = s.troubled[l.Text[0]]
	}
	for j := range rules {
		r := rules[j].rule
		if !rules[j].gate.Passes(l) || (r.starts != nil && !lex.HasAnyPrefix(l.Text, r.starts...)) {
			continue
		}
		f := r.read(l.Text)
		if f == nil {
			continue
		}
		if at, ok := w.readBelow(r, f, i); ok {
			return f, at
		}
	}
	return nil, i
}

// readBelow reports whether the lines below line i are as a rule wants them. It returns the one that
// adds to the failure, or i. A line that belongs to another failure adds nothing.
func (w *Window) readBelow(r *lineRule, f *Finding, i int) (int, bool) {
	free := true
	for j := i + 1; j <= i+r.reach && j < len(w.Lines); j++ {
		free = free && w.free(j)
		m := matchIf(w.Lines[j].Text, "", r.below)
		if m == nil {
			continue
		}
		if len(m) > 1 && r.pattern.NumSubexp() == 0 { // line i is only a heading
			f.Message = ""
		}
		if !free || len(m) == 1 {
			return i, true
		}
		f.capture(r.below, m)
		return j, true
	}
	return i, r.below == nil
}

// applySet records the failure that a rule reads from line i, with the lines that hang below it.
func (w *Window) applySet(s *ruleSet, i int) int {
	f, at := w.find(s, i)
	if f == nil || f.Kind+f.Message == "" { // what it announces has been read as a failure of its own
		return i
	}
	end := max(w.indentedAfter(i), w.indentedAfter(at))
	f.Message, end = w.continued(f.Message, at, end)
	return w.emit(f, i, at, end)
}

// continued completes a message on line at that ends in a colon, or is half of a comparison. It returns
// the failure's new end.
func (w *Window) continued(message string, at, end int) (string, int) {
	next := strings.TrimLeft(w.text(at+1), "# ")
	incomplete := strings.HasSuffix(message, ":") || (isCompared(message) && isCompared(next))
	if !incomplete || next == "" || (at+1 >= end && w.Lines[at+1].Gap) {
		return message, end
	}
	return message + " " + next, max(end, at+2)
}

// isCompared recognises either side of a comparison, such as "Expected: 4" or "got: 3".
func isCompared(text string) bool {
	label, _, ok := strings.Cut(lex.Head(text, 12), ":")
	return ok && comparedLabels.HasFold(lex.AfterLast(strings.TrimSpace(label), " "))
}

var comparedLabels = lex.NewWordSet("expected actual got was received")
