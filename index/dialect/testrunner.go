package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var testRunners = dialect{
	name:  "test",
	read:  readTestFailure,
	rules: testHeadings,
	hints: logtext.Hints{
		Gates: []string{"--- FAIL: "},
		Markers: []logtext.Marker{
			logtext.Exactly("=== RUN ", `=== RUN +\S+`),
			logtext.Exactly("--- ", `--- (?:FAIL|PASS|SKIP): \S+ \([\d.]+s\)`),
			logtext.Starting("FAIL ", `FAIL (?:FAIL|exit|\S+ [\d.]+s)`),
		},
	},
}

// testHeadings are the lines with which test runners announce a failed test.
var testHeadings = []lineRule{
	newRule("--- FAIL: ", `^--- FAIL: (?P<subject>\S+)`, FailedTest, "--- FAIL: TestCart (0.03s)"),
	newRule("<<< ", `^(?P<subject>[^\s,]+)\s+(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!`, FailedTest,
		"adds(shop.CartTest)  Time elapsed: 0.02 s  <<< FAILURE!"),
	newRule(" FAILED", `^(?P<subject>\S+ > .+) FAILED$`, FailedTest, "shop.CartTest > adds FAILED"),
	newRule("*** FAILED", `^(?:- )?(?P<subject>.+) \*\*\* FAILED \*\*\*`, FailedTest, "- adds an item *** FAILED ***"),
	newRule("FAILED ", `^FAILED (?P<subject>\S+::\S+)(?: - (?P<message>.+))?`, Summary, "FAILED tests/test_cart.py::test_add - assert 1 == 2"),
	newRule("[FAIL]", `^(?:\[xUnit[^\]]*\]\s*)?(?P<subject>\S.*) \[FAIL\]$`, FailedTest, "Shop.CartTests.Adds [FAIL]"),
	newRule("[FAIL", `^(?:• )?\[FAIL(?:ED)?\] (?P<message>[^\[].+)`, FailedTest, "[FAILED] Expected the cart to hold one item"),
	newRule("Failed ", `^Failed (?P<subject>\S+) \[[\d<. ]+m?s\]$`, FailedTest, "Failed Shop.CartTests.Adds [12 ms]"),
	newRule("[  FAILED  ]", `^\[  FAILED  \] (?P<subject>\w+[./]\S+)`, ToolReport, "[  FAILED  ] CartTest.Adds (3 ms)"),
	newRule("FAIL", `^FAIL:? (?P<subject>\S.*)`, FailLine, "FAIL: test_add (tests.CartTest)"),
	newRule("FAIL", `^(?:test )?(?P<subject>\S.*?)(?: \.\.\. |\s{3,})(?:FAIL(?:ED)?|ERROR)$`, ErrorLine, "test cart::adds ... FAILED"),
	newRule("[-] ", `^\[-\] (?P<subject>.+?)(?: [\d.]+m?s(?: \(.*\))?| -> .*)$`, FailedTest, "[-] adds an item 12ms"),
	newRule("#test_", `^(?P<subject>[\w:]+#test_\S+)(?: \[\S+\])?:$`, FailedTest, "CartTest#test_adds [test/cart_test.rb:9]:"),
	newRule(" failed", `^(?:✗ )?(?P<subject>test\w+), (?P<message>.*failed.*)`, FailedTest, "testAdds, XCTAssertTrue failed"),
	newRule(" FAILED", `^\w[\w ]* [\d.]+ \([^)]+\) (?P<subject>.+) FAILED$`, FailedTest, "Firefox 130.0 (Linux x86_64) cart adds an item FAILED"),
	newRule("not ok ", `^not ok \d+ (?:- )?(?P<subject>[^#]+)$`, FailedTest, "not ok 3 - adds an item"),
	newRule("● ", `^● (?P<subject>.+ › .+|Test suite failed to run)`, FailedTest, "● cart › adds an item"),
	newRule("✕ ", `^✕ (?P<subject>.+?)(?: \(\d+ ?ms\))?$`, Summary, "✕ adds an item (3 ms)"),
}

// numberedTest is how RSpec, Mocha, PHPUnit and ExUnit list failures. People
// number their steps the same way, so it counts only above an error.
var numberedTest = regexp.MustCompile(`^\d+\) (\S.*?):?$`)

// readTestFailure reads a failed test: its name, and the trace or message below.
func readTestFailure(w *Window, i int) int {
	f := w.testHeading(i)
	if f == nil {
		return i
	}
	if trace, start := w.traceBelow(i); trace != nil {
		return w.emitHeading(Heading{Trace: trace, Test: true, Context: f.Context}, i, start)
	}
	if lex.HasAnyPrefix(w.text(i+1), "--- FAIL: "+f.Subject+"/", "--- PASS: "+f.Subject+"/") {
		return w.claim(ignored, i, i+1) // it failed because its subtest did
	}
	first, at, end := i, i, w.indentedAfter(i)
	if f.Message == "" {
		first, at, end = w.testMessage(f, i, end)
	}
	return w.emit(f, first, at, end)
}

func (w *Window) testHeading(i int) *Finding {
	l := &w.Lines[i]
	if l.Trouble || lex.HasAnyPrefix(l.Text, "not ok", "●", "✕", "[-] ") || strings.Contains(l.Text, "#test_") {
		if f := match(testHeadings, l.Text); f != nil {
			return f
		}
	}
	if !lex.IsDigit(l.Text[0]) || i+1 == len(w.Lines) {
		return nil
	}
	m := matchIf(l.Text, ") ", numberedTest)
	if m == nil {
		return nil
	}
	for _, below := range w.Lines[i+1 : min(i+4, len(w.Lines))] {
		if _, _, thrown := lex.ExceptionAtStart(below.Text); thrown || lex.HasAnyPrefix(below.Text, "Failure/Error", "Failed asserting", "** (", "Assertion with") {
			return &Finding{Context: m[1], Subject: m[1], Form: FailedTest}
		}
	}
	return nil
}

// traceBelow returns the stack trace that starts just below line i, and where.
func (w *Window) traceBelow(i int) (*Finding, int) {
	const maxDistance = 4
	for j := i + 1; j <= i+maxDistance && j < len(w.Lines); j++ {
		if trace := w.TraceAt(j); trace != nil {
			return trace, j
		}
		if !w.free(j) || (w.Lines[j].Trouble && match(testHeadings, w.Lines[j].Text) != nil) {
			break
		}
	}
	return nil, 0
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
	} else if end == i+1 && w.free(end) && w.testHeading(end) == nil &&
		(w.Lines[end].Indent > w.Lines[i].Indent || lex.HasAnyPrefix(w.text(end), "Failed asserting", "Error", "Expected")) {
		end = w.indentedAfter(end)
	}
	at = i
	for j := first; j < end; j++ {
		text := w.Lines[j].Text
		if m := matchIf(text, ".go:", goTestOutput); m != nil {
			text = m[1]
		}
		if j == i || text == "" || lex.HasAnyPrefix(text, "Error Trace:", "Error Message:", "---") || lex.All(text, isPathByte) {
			continue
		}
		if at == i || (!w.Lines[at].Trouble && w.Lines[j].Trouble) {
			f.Message, at = text, j
		}
	}
	if kind, message, ok := lex.ExceptionAtStart(f.Message); ok {
		f.Kind, f.Message = kind, message
	} else if f.Message == "" {
		f.Message = "Test failed: " + f.Subject
	}
	return first, at, end
}

func isPathByte(c byte) bool { return lex.IsNameByte(c) || c == '/' || c == ':' || c == '-' }
