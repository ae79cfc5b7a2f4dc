package dialect

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var testRunners = dialect{
	name:  "test",
	read:  readTestFailure,
	rules: testHeadings.rules,
	hints: logtext.Hints{
		Gates: []string{"--- FAIL: "},
		Markers: []logtext.Marker{
			logtext.Exactly("=== RUN ", `=== RUN +\S+`),
			logtext.Exactly("--- ", `--- (?:FAIL|PASS|SKIP): \S+ \([\d.]+s\)`),
			logtext.Starting("FAIL ", `FAIL (?:FAIL|exit|\S+ [\d.]+s)`),
		},
	},
}

// readTestFailure reads a failed test: its name, and the trace or message below.
func readTestFailure(w *Window, i int) int {
	f, at := w.testHeading(i)
	if f == nil {
		return i
	}
	if f.Subject == "" {
		f.Subject = w.googleTestAbove(i)
		f.Context = cmp.Or(f.Subject, f.Context)
	}
	if trace, start := w.traceBelow(at); trace != nil {
		return w.emitHeading(Heading{Trace: trace, Test: true, Context: f.Context}, i, start)
	}
	if lex.HasAnyPrefix(w.text(i+1), "--- FAIL: "+f.Subject+"/", "--- PASS: "+f.Subject+"/") {
		return w.claim(ignored, i, i+1) // it failed because its subtest did
	}
	first, end := i, max(w.indentedAfter(i), w.indentedAfter(at))
	if f.Message == "" {
		first, at, end = w.testMessage(f, at, end)
	}
	f.Message, end = w.continued(f.Message, at, end)
	if kind, message, ok := lex.ExceptionAtStart(f.Message); ok {
		f.Kind, f.Message = kind, message
	} else if f.Message == "" {
		f.Message = "Test failed: " + f.Subject
	}
	return w.emit(f, min(first, i), at, end)
}

// testHeading reads the heading that starts on line i, and returns its last line.
func (w *Window) testHeading(i int) (*Finding, int) {
	if f, at := w.find(testHeadings, i); f != nil {
		return f, at
	}
	return w.numberedTest(i)
}

var (
	// listItem is how RSpec, Mocha, Jasmine, PHPUnit, ExUnit, Hspec and JUnit list failures. People
	// number their steps the same way, so it counts only above an error.
	listItem = regexp.MustCompile(`^\d+\) (\S.*?):?$`)
	// assertionOpenings start the explanation of a failed test.
	assertionOpenings = []string{
		"Failure/Error", "Failed asserting", "** (", "Assertion with", "Assertion failed", "Expected ", "expected: ", "Message:", "Failed: ",
		"match (=) failed", "match (match?) failed", "Doctest failed", "No message matching", "Unexpectedly received", "Got 2 failures",
		"uncaught exception: ", "Falsifi", "predicate failed", "- Expected", "- Failed", "Uncaught ", "Timeout of ", "Expectation failed",
	}
)

func (w *Window) numberedTest(i int) (*Finding, int) {
	const maxNesting, maxDistance = 8, 3
	if !lex.IsDigit(w.Lines[i].Text[0]) {
		return nil, i
	}
	m := matchIf(w.Lines[i].Text, ") ", listItem)
	if m == nil || strings.HasPrefix(w.text(i+1), "# ") { // RSpec's reason why the test is pending
		return nil, i
	}
	// Mocha gives each level of the name a line, and ends the last with a colon.
	name, last := m[1], i
	for j := i + 1; j-i <= maxNesting && w.free(j) && w.Lines[j].Indent > w.Lines[j-1].Indent && !startsAssertion(w.text(j)); j++ {
		if strings.HasSuffix(w.text(j), ":") {
			name, last = name+" "+strings.TrimSuffix(w.join(i+1, j+1), ":"), j
			break
		}
	}
	for j := last + 1; j <= last+maxDistance && j < len(w.Lines) && matchIf(w.Lines[j].Text, ") ", listItem) == nil; j++ {
		if startsAssertion(w.Lines[j].Text) || (j == last+1 && w.TraceAt(j) != nil) {
			return &Finding{Context: name, Subject: name, Form: FailedTest}, last
		}
	}
	return nil, i
}

func startsAssertion(text string) bool {
	_, _, thrown := lex.ExceptionAtStart(text)
	return thrown || lex.HasAnyPrefix(text, assertionOpenings...)
}

// traceBelow returns the stack trace that starts just below line i, and where.
func (w *Window) traceBelow(i int) (*Finding, int) {
	const maxDistance = 4
	for j := i + 1; j <= i+maxDistance && j < len(w.Lines); j++ {
		if trace := w.TraceAt(j); trace != nil {
			return trace, j
		}
		if !w.free(j) || w.isTestHeading(j) {
			break
		}
	}
	return nil, 0
}

func (w *Window) isTestHeading(i int) bool {
	f, _ := w.testHeading(i)
	return f != nil
}

var goTestOutput = regexp.MustCompile(`^\S+\.go:\d+: ?(.*)`)

func isGoTestOutput(l *logtext.Line) bool {
	return (l.Indent > 0 && !lex.HasAnyPrefix(l.Text, "=== ", "--- ")) || matchIf(l.Text, "_test.go:", goTestOutput) != nil
}

// testMessage finds a failed test's message: below its name or, with "go test -v", above. It returns
// the failure's lines.
func (w *Window) testMessage(f *Finding, i, end int) (first, at, newEnd int) {
	first = i
	if end == i+1 && strings.HasPrefix(w.text(i), "--- FAIL") {
		for w.free(first-1) && isGoTestOutput(&w.Lines[first-1]) {
			first--
		}
		for first == i && w.free(end) && isGoTestOutput(&w.Lines[end]) {
			end++
		}
	} else if end == i+1 && w.free(end) && !w.isTestHeading(end) &&
		(w.Lines[end].Indent > w.Lines[i].Indent || startsAssertion(w.text(end)) || lex.HasAnyPrefix(w.text(end), "Error", "Expected")) {
		end = w.indentedAfter(end)
	}
	if lex.HasAnyPrefix(w.text(i), "not ok", "#") {
		end = w.tapCommentsEnd(end)
	}
	at = i
	for j := first; j < end; j++ {
		text := strings.TrimLeft(w.Lines[j].Text, "# ")
		if m := matchIf(text, ".go:", goTestOutput); m != nil {
			text = m[1]
		}
		if j == i || text == "" || lex.HasAnyPrefix(text, "Error Trace:", "Error Message:", "---", "(in test file", "Failed test", "at t/", "duration_ms:", "failureType:") || lex.All(text, isPathByte) {
			continue
		}
		if at == i || (!w.Lines[at].Trouble && w.Lines[j].Trouble) {
			f.Message, at = text, j
		}
	}
	return first, at, end
}

// tapCommentsEnd returns the index after the comments, from line i, that explain one failed test.
func (w *Window) tapCommentsEnd(i int) int {
	end := i
	for strings.HasPrefix(w.text(end), "# ") && !w.Lines[end].Gap && !strings.HasPrefix(w.text(end), "# Looks like") && (end == i || !w.isTestHeading(end)) {
		end++
	}
	return end
}

// googleTestAbove returns the name of the test that GoogleTest started not far above line i, or "".
func (w *Window) googleTestAbove(i int) string {
	const maxDistance = 100
	for j := i - 1; j >= max(i-maxDistance, 0) && !lex.HasAnyPrefix(w.Lines[j].Text, "[       OK ]", "[  FAILED  ]"); j-- {
		if name, ok := strings.CutPrefix(w.Lines[j].Text, "[ RUN      ] "); ok {
			return name
		}
	}
	return ""
}

func isPathByte(c byte) bool { return lex.IsNameByte(c) || c == '/' || c == ':' || c == '-' }
