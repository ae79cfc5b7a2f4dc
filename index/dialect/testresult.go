package dialect

import (
	"strings"
	"unicode"

	"github.com/seenit-kb/seenit/index/lex"
)

// testResults reads the lines that only say which test failed, as runners print them while they run and
// when they finish. It comes after the readers of tests' own accounts, which make these lines needless.
var testResults = dialect{name: "test", read: readTestResult, rules: resultLines.rules}

var resultLines = newRuleSet(
	// Bazel
	opening("FAIL: |FAILED: |TIMEOUT: ", `^(?:FAIL|FAILED|(?P<kind>TIMEOUT)): (?P<subject>[@\w.+~-]*//\S+)`, FailLine, "TIMEOUT: //shop:cart_test (see /logs/test.log)"),
	opening("//|@", `^(?P<subject>\S*//\S+) +(?:\(.*cached\) +)?(?:FAILED|(?P<kind>TIMEOUT)) in \d`, FailLine, "//shop:cart_test     FAILED in 4.2s"),
	// Go, GoogleTest, CTest and Meson
	opening("FAIL\t|FAIL ", `^FAIL\s+(?P<subject>\S+)\s+(?:[\d.]+s|\[\w+ failed\])$`, Summary, "FAIL\tshop/cart\t0.015s"),
	opening("[  FAILED  ] ", `^\[  FAILED  \] (?P<subject>\w+[./][^\s,]+)`, ToolReport, "[  FAILED  ] CartTest.Adds (3 ms)"),
	newRule("***", `^\d+/\d+ Test +#\d+: (?P<subject>\S+) \.*\*\*\*(?:Failed|Timeout|Exception)`, FailLine, "3/9 Test #3: cart ......***Failed    0.02 sec").numbered(),
	newRule(" - ", `^\d+ - (?P<subject>\S+) \((?:Failed|Timeout|SEGFAULT|ILLEGAL|OTHER_FAULT|\w+ aborted)\)`, FailLine, "3 - cart (Failed)").numbered(),
	newRule("  ", `^\d+/\d+ (?P<subject>.+?)  +(?:FAIL|TIMEOUT|ERROR) +[\d.]+ ?s`, FailLine, "3/9 shop / cart     FAIL    0.02s   exit status 1").numbered(),
	// gotestsum, for a test and for a package
	opening("FAIL ", `^FAIL (?:\S*?\.)?(?P<subject>(?:Test|Example|Fuzz)\S*)(?: \(re-run \d+\))? \([\d.]+s\)$`, FailLine, "FAIL shop/cart.TestAdds (re-run 1) (0.03s)"),
	opening("FAIL |✖ ", `^\S+ +(?P<subject>[\w./-]+)(?: \([^)]+\))*$`, Summary, "FAIL shop/cart\n\nDONE 4 tests in 0.1s").above(300, `^(?:DONE \d+ (?:run|test)|=== Failed$)`),
	opening("DONE |=== Failed", `^DONE \d+ (?:run|test).* (?:failure|error)s? in |^=== Failed$`, Summary, "DONE 2 runs, 4 tests, 1 failure in 0.1s"),
	// pytest, RSpec, Cucumber, prove, ERT, xcpretty and Jest
	opening("FAILED ", `^FAILED (?P<subject>\S+::\S+)(?: - (?P<message>.+))?`, FailLine, "FAILED tests/test_cart.py::test_add - assert 1 == 2"),
	newRule(" FAILED", `^(?P<subject>\S+::\S+) FAILED(?: +\[ *\d+%\])?$`, FailLine, "tests/test_cart.py::test_add FAILED   [ 50%]"),
	opening("rspec |cucumber ", `^\w+ (?:-p \w+ )?\S+[:\]']\d* # (?P<subject>.+)`, FailLine, "rspec ./spec/cart_spec.rb:9 # Cart adds an item"),
	newRule("(Wstat: ", `^(?P<subject>\S+) +\(Wstat: (?:[1-9]|.*Failed: [1-9])`, Summary, "t/cart.t (Wstat: 256 Tests: 3 Failed: 1)"),
	opening("FAILED ", `^FAILED +\d+/\d+ +(?P<subject>\S+)`, FailLine, "FAILED  3/9  cart-adds"),
	opening("✗ test", `^✗ (?P<subject>test\w+), (?P<message>.+)`, FailedTest, "✗ testAdds, XCTAssertTrue failed"),
	opening("FAIL ", `^FAIL +(?:\S+ +)?(?P<subject>\S+\.[cm]?[jt]sx?)\b`, Summary, "FAIL src/cart.test.js"),
	// Any runner. Other tools use these marks too, so the message does not speak of a test.
	opening("✕ |✗ |✘ |✖ |× ", `^\S+ (?:\[fail\]: )?(?P<message>(?P<subject>\D.*?))(?: \(?[\d.]+ ?m?s\)?)?$`, FailLine, "✕ adds an item (3 ms)"),
	newRule("FAIL", `^(?:test )?(?P<subject>\S.*?)(?: ?\.{3,} ?|\s{3,})\[? ?(?:FAIL(?:ED)?|ERROR) ?\]?$`, ErrorLine, "test cart::adds ... FAILED"),
	// A comparison of values that no heading stands above. People write sentences after the same labels.
	opening("Expected|expected", `^(?P<message>[Ee]xpected ?: +(?:\S+|[<"'\[{(].*))$`, FailLine, "Expected: 1\n  Actual: 0").
		above(2, `^(?i:actual|got|but got|but was|received|found) ?: `),
)

func readTestResult(w *Window, i int) int {
	f, _ := w.find(resultLines, i)
	if f == nil {
		return i
	}
	end := i + 1
	if f.Form != Summary { // the tests of a failed file hang below it
		end = w.indentedAfter(i)
	}
	if w.isExplained(f.Subject) || (f.Form == Summary && len(w.explained) > 0) {
		return w.claim(ignored, i, end)
	}
	if f.Form == FailLine && w.testOutputFollows(i, f.Subject) {
		f.Form = Summary
		w.explain(f.Subject)
	}
	f.Message, end = w.continued(f.Message, i, end)
	if kind, message, ok := pythonException(f.Message, true); ok && !strings.HasPrefix(f.Message, "assert ") {
		f.Kind, f.Message = kind, message
	} else if f.Message == "" {
		f.Message = "Test failed: " + f.Subject
	}
	if strings.Contains(f.Subject, "//") { // a Bazel target, which masking would take for a path
		f.Subject = strings.Join(nameWords(f.Subject), " ")
	}
	return w.emit(f, i, i, end)
}

func (w *Window) isResultLine(i int) bool {
	f, _ := w.find(resultLines, i)
	return f != nil
}

// testOutputFollows reports whether Bazel prints a target's own output below line i.
func (w *Window) testOutputFollows(i int, target string) bool {
	const maxDistance = 3
	for j := i + 1; j <= i+maxDistance; j++ {
		if strings.Contains(w.text(j), "= Test output for "+target) {
			return true
		}
	}
	return false
}

// isExplained reports whether another dialect read the failure of a test. Runners put
// suites before the name in that account, so it need only end with this one.
func (w *Window) isExplained(test string) bool {
	if w.explained == nil {
		w.explained = map[string]bool{}
		for _, f := range w.Findings {
			if f.Form == FailedTest || f.Form == Crash {
				w.explain(f.Context)
			}
		}
		for _, h := range w.Headings {
			if h.Test {
				w.explain(h.Context)
			}
		}
	}
	if _, name, inFile := strings.Cut(test, ".py::"); inFile {
		test = name
	}
	return w.explained[strings.Join(nameWords(test), " ")]
}

// explain records each ending of a test's name.
func (w *Window) explain(test string) {
	words := nameWords(test)
	for i := range words {
		w.explained[strings.Join(words[i:], " ")] = true
	}
}

// nameWords returns the words of a test's name, or of the start of a very long one.
func nameWords(name string) []string {
	return strings.FieldsFunc(lex.Head(name, 300), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
