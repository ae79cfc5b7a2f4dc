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
	w.followList(i, f != nil)
	if f == nil || (f.Form == FailLine && w.isResultLine(i)) {
		return i
	}
	if f.Subject == "" {
		f.Subject = w.googleTestAbove(i)
		f.Context = cmp.Or(f.Subject, f.Context)
	}
	if trace, start := w.traceBelow(at); trace != nil {
		return w.emitHeading(Heading{Trace: trace, Test: true, Context: f.Context}, i, start)
	}
	if w.hasSubtests(i, f.Subject) {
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

// hasSubtests reports whether the heading of a Go test, on line i, stands beside that of one of its subtests.
// The go command prints those below it, and gotestsum above.
func (w *Window) hasSubtests(i int, test string) bool {
	if strings.HasPrefix(w.text(i), "=== FAIL: ") && i > 0 && w.indentedAfter(i) == i+1 {
		above := w.Owner(i - 1)
		return above != nil && strings.HasPrefix(above.Subject, test+"/")
	}
	return lex.HasAnyPrefix(w.text(i+1), "--- FAIL: "+test+"/", "--- PASS: "+test+"/")
}

// testHeading reads the heading that starts on line i, and returns its last line.
func (w *Window) testHeading(i int) (*Finding, int) {
	if f, at := w.find(testHeadings, i); f != nil {
		return f, at
	}
	// unittest's "ERROR: name" between rulers, of which cleaning leaves the name.
	if l := &w.Lines[i]; l.Level == logtext.LevelError && strings.HasPrefix(w.text(i-1), "==========") && strings.HasPrefix(w.text(i+1), "----------") {
		return &Finding{Context: l.Text, Subject: l.Text, Form: FailedTest}, i
	}
	return w.numberedTest(i)
}

// traceBelow returns the stack trace that starts just below line i, and where. Frames without
// a message may come later, at the end of what is indented below the line.
func (w *Window) traceBelow(i int) (*Finding, int) {
	const maxDistance, maxIndented = 4, 100
	indented := true
	for j := i + 1; j < len(w.Lines); j++ {
		indented = indented && j <= i+maxIndented && w.Lines[j].Indent > w.Lines[i].Indent
		near := j <= i+maxDistance
		if trace := w.TraceAt(j); trace != nil && (near || (indented && trace.Form == BareFrames)) {
			return trace, j
		}
		if !w.free(j) || (!near && !indented) || w.isTestHeading(j) {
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
		if j == i || text == "" || lex.HasAnyPrefix(text, "Error Trace:", "Error Message:", "---", "(in test file", "Failed test", "at t/", "duration_ms:", "failureType:", "operator: ") || lex.All(text, isPathByte) {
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
