package testrun

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// junitRoots are the elements that a report may begin with. Eclipse exports a testrun.
var junitRoots = []string{"testsuites", "testsuite", "testrun", "testcase"}

// element is an XML element, with what its children said so far.
type element struct {
	xml.StartElement
	// text is that of a failure, and output what a test or a suite printed.
	text, output strings.Builder
	failures     []failure
	// shown counts the failures at any depth inside, with those that a retry cured.
	shown int
	// tests counts a suite's test cases, and failedTests holds those that failed.
	tests       int
	failedTests []*element
	// A suite of Ginkgo's says in its properties that it failed, and why.
	unsuccessful bool
	reason       string
}

// failure is a failure, error, rerunFailure or rerunError element.
type failure struct {
	kind, message, text string
	rerun               bool
}

func (e *element) attr(name string) string {
	if i := slices.IndexFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return e.Attr[i].Value
	}
	return ""
}

// counted returns how many failures a suite says that it has.
func (e *element) counted() int {
	count := func(name string) int {
		n, _ := strconv.Atoi(strings.TrimSpace(e.attr(name))) // either may be missing
		return max(n, 0)
	}
	failures, errs := count("failures"), count("errors")
	if failures == e.shown && errs == e.shown { // some runners count each failure as both
		return failures
	}
	return failures + errs
}

type junitReader struct {
	// open starts with an element that stands for the document.
	open []*element
	logs []Log
}

func splitJUnit(text string) ([]Log, error) {
	r := junitReader{open: []*element{{}}}
	err := r.read(newDecoder(text))
	for _, e := range r.open {
		r.addTests(e)
	}
	if err != nil {
		err = fmt.Errorf("the JUnit XML is damaged or cut short: %w", err)
	}
	return r.logs, err
}

func (r *junitReader) read(d *xml.Decoder) error {
	return eachToken(d, &r.open, func(token xml.Token) error {
		last := len(r.open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			r.open = append(r.open, &element{StartElement: token})
		case xml.CharData:
			switch r.open[last].Name.Local {
			case "failure", "error", "rerunFailure", "rerunError", "stackTrace", "system-out", "system-err":
				r.open[last].text.Write(token)
			}
		case xml.EndElement:
			r.end(r.open[last], r.open[last-1])
			r.open = r.open[:last]
		}
		return nil
	})
}

func (r *junitReader) end(e, parent *element) {
	switch name := e.Name.Local; name {
	case "failure", "error", "rerunFailure", "rerunError":
		parent.shown++
		parent.failures = append(parent.failures, failure{
			kind: e.attr("type"), message: strings.TrimSpace(e.attr("message")), text: strings.TrimSpace(e.text.String()),
			rerun: strings.HasPrefix(name, "rerun"),
		})
	case "flakyFailure", "flakyError": // the only mark of an attempt that a retry cured
		parent.shown++
	case "stackTrace":
		parent.text.WriteString(e.text.String())
	case "system-out", "system-err":
		parent.output.WriteString(e.text.String() + "\n")
	case "property":
		switch e.attr("name") {
		case "SuiteSucceeded":
			parent.unsuccessful = e.attr("value") == "false"
		case "SpecialSuiteFailureReason":
			parent.reason = e.attr("value")
		}
	case "properties":
		parent.unsuccessful, parent.reason = e.unsuccessful, e.reason
	case "testcase":
		e.endTest(parent)
	case "testsuite", "testsuites", "testrun":
		r.endSuite(e)
	}
	r.addTests(e) // some runners put test cases in another element, or in each other
	parent.shown += e.shown
}

// endTest records a failed test, even if a later one with its name passes. That may be a
// retry, but it may also be another parameter or a test in another file.
func (e *element) endTest(suite *element) {
	failedStatuses := []string{"fail", "failed", "failure", "error", "timedout", "panicked", "aborted", "interrupted"}
	if e.shown == 0 && slices.Contains(failedStatuses, strings.ToLower(e.attr("status"))) {
		e.failures, e.shown = []failure{{}}, 1
	}
	suite.tests++
	if len(e.failures) > 0 {
		suite.failedTests = append(suite.failedTests, e)
	}
}

// addTests adds the logs of a suite's failed tests. They wait for its end, since Bazel
// writes a suite for each test, and the test's output as that of the suite.
func (r *junitReader) addTests(suite *element) {
	for _, test := range suite.failedTests {
		output := test.output.String()
		if suite.tests == 1 && strings.TrimSpace(output) == "" {
			output = suite.output.String()
		}
		log := Log{Suite: cmp.Or(test.attr("classname"), suite.attr("name")), Test: cmp.Or(test.attr("name"), "unnamed test")}
		for _, log.Text = range failureTexts(test.failures, output) {
			r.logs = append(r.logs, withGinkgoHeading(withPytestHeading(log)))
		}
	}
	suite.failedTests = nil
}

// endSuite adds the logs of a suite's tests, and one for what went wrong outside them.
func (r *junitReader) endSuite(e *element) {
	r.addTests(e)
	counted, output := e.counted(), e.output.String()
	switch {
	case len(e.failures) > 0:
	case e.shown == 0 && (counted > 0 || e.unsuccessful):
		e.failures = []failure{{message: e.reason}}
	case counted > e.shown:
		// The output may belong to the failures that are shown, and would wrongly make the others look known.
		e.failures, output = []failure{{message: fmt.Sprintf("The suite counts %d failures, and shows only %d.", counted, e.shown)}}, ""
	}
	for _, text := range failureTexts(e.failures, output) {
		r.logs = append(r.logs, Log{Suite: cmp.Or(e.attr("name"), "unnamed suite"), Text: text})
	}
	e.shown = max(e.shown, counted, len(e.failures))
}

// failureTexts returns a text for each different failure of a test, so that one known failure cannot hide
// the rest. If no failure has a text, the test's output is added to the first.
func failureTexts(failures []failure, output string) (texts []string) {
	if slices.ContainsFunc(failures, func(f failure) bool { return f.text != "" }) {
		output = ""
	}
	seen := map[failure]bool{}
	for _, f := range failures {
		// A rerun that fails in the same way has other frames, those of the runner's loop.
		gist := failure{kind: f.kind, message: f.message}
		if f.message == "" {
			gist.text, _, _ = strings.Cut(f.text, "\n")
		}
		if seen[f] || (f.rerun && seen[gist]) {
			continue
		}
		seen[f], seen[gist] = true, true
		text := cmp.Or(strings.TrimSpace(f.String()+"\n"+output), noOutput)
		texts, output = append(texts, strings.ReplaceAll(text, string(escapeStandIn), "\x1b")), ""
	}
	return texts
}

// String adds the attributes only where the text does not repeat them, or one failure would read as two.
func (f failure) String() string {
	message := f.message
	if quoted := pytestFixtureError.FindStringSubmatch(message); quoted != nil {
		message = quoted[1]
	}
	opening, _, _ := strings.Cut(message, "\n")
	if opening != "" && pytestFailedLine.MatchString(f.text) && !pytestError.MatchString(f.text) {
		return f.text + "\nE   " + opening // the text is only a listing, whose words may sound like any error
	}
	if f.text != "" && (strings.Contains(f.text, strings.TrimSpace(opening)) || strings.EqualFold(message, "failed")) {
		return f.text
	}
	if f.kind != "" && !strings.Contains(message, f.kind) {
		message = f.kind + ": " + message
	}
	return message + "\n" + f.text
}
