package dialect

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var (
	// listItem is how RSpec, Mocha, Jasmine, PHPUnit, Hspec and JUnit list failures. People number
	// their steps the same way, so it counts only above an error, or in its turn below a listTitle.
	listItem  = regexp.MustCompile(`^(\d+)\) (\S.*?):?$`)
	listTitle = regexp.MustCompile(`^(?:Failures:|There (?:was|were) \d+ (?:failure|error)s?:|\d+ failing)$`)
	// assertionOpenings start the explanation of a failed test.
	assertionOpenings = []string{
		"Failure/Error", "Failed asserting", "** (", "Assertion with", "expected: ", "uncaught exception: ",
	}
)

// followList keeps count of a numbered list of failed tests. isTest says that line i was read as a test's heading.
func (w *Window) followList(i int, isTest bool) {
	text := w.Lines[i].Text
	if isTest {
		if m := matchIf(text, ") ", listItem); m != nil && m[1] == strconv.Itoa(w.nextListed) {
			w.nextListed++
		}
	} else if w.Lines[i].Trouble && lex.HasAnySuffix(text, "s:", "ure:", "ror:", " failing") && listTitle.MatchString(text) {
		w.nextListed = 1
	}
}

// numberedTest reads the item of a list that starts on line i, and returns its last line.
func (w *Window) numberedTest(i int) (*Finding, int) {
	if !lex.IsDigit(w.Lines[i].Text[0]) {
		return nil, i
	}
	m := matchIf(w.Lines[i].Text, ") ", listItem)
	// Minitest names the test on the next line, and RSpec says there why one is pending.
	if m == nil || m[2] == "Error" || m[2] == "Failure" || strings.HasPrefix(w.text(i+1), "# ") {
		return nil, i
	}
	name, last := m[2], w.nestedNameEnd(i)
	if last > i {
		name += " " + strings.TrimSuffix(w.join(i+1, last+1), ":")
	}
	if inTurn := w.nextListed > 0 && m[1] == strconv.Itoa(w.nextListed); !inTurn && !w.isAboveAssertion(last) {
		return nil, i
	}
	f := &Finding{Context: name, Subject: name, Form: FailedTest}
	if next := last + 1; w.free(next) && !w.Lines[next].Gap && w.Lines[next].Indent == w.Lines[i].Indent && !listItem.MatchString(w.text(next)) {
		f.Message, last = w.text(next), next // PHPUnit does not indent
	}
	return f, last
}

// nestedNameEnd returns the last line of the name on line i. Mocha gives each level a line, and ends the last with a colon.
func (w *Window) nestedNameEnd(i int) int {
	const maxNesting = 8
	for j := i + 1; j-i <= maxNesting && w.free(j) && w.Lines[j].Indent > w.Lines[j-1].Indent && !startsAssertion(w.text(j)) && w.text(j) != "Message:"; j++ {
		if strings.HasSuffix(w.text(j), ":") {
			return j
		}
	}
	return i
}

func (w *Window) isAboveAssertion(i int) bool {
	const maxDistance = 3
	for j := i + 1; j <= i+maxDistance && j < len(w.Lines) && matchIf(w.Lines[j].Text, ") ", listItem) == nil; j++ {
		if startsAssertion(w.Lines[j].Text) {
			return true
		}
	}
	return false
}

func startsAssertion(text string) bool {
	_, _, thrown := lex.ExceptionAtStart(text)
	return thrown || lex.HasAnyPrefix(text, assertionOpenings...)
}
