package testrun

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// nativeFormats names the runners' own XML formats by their root elements. They differ in little but
// the names of things: each nests results that have an outcome, a message and a stack trace.
var nativeFormats = map[string]string{
	"testng-results": "TestNG", "assemblies": "xUnit.net", "test-run": "NUnit", "test-results": "NUnit", "TestRun": "TRX",
}

var (
	testElements   = []string{"test-method", "test", "test-case", "UnitTestResult"}
	groupElements  = []string{"class", "assembly", "error", "test-suite", "RunInfo"}
	failedOutcomes = []string{"fail", "failed", "failure", "error", "timeout", "aborted"}
)

// result is a test, a group of tests or the whole run.
type result struct {
	element
	kind, message, trace string
	failed               bool
	// logsBefore counts the logs that were read before it began.
	logsBefore int
}

func (e *element) hasFailedOutcome() bool {
	return slices.Contains(failedOutcomes, strings.ToLower(cmp.Or(e.attr("result"), e.attr("status"), e.attr("outcome"))))
}

type nativeReader struct {
	// open starts with the run.
	open []*result
	logs []Log
}

func splitNative(text, format string) ([]Log, error) {
	r := nativeReader{open: []*result{{}}}
	if err := r.read(newDecoder(text)); err != nil {
		return r.logs, fmt.Errorf("the %s XML is damaged or cut short: %w", format, err)
	}
	r.end()
	return r.logs, nil
}

func (r *nativeReader) read(d *xml.Decoder) error {
	return eachToken(d, &r.open, func(token xml.Token) error {
		switch token := token.(type) {
		case xml.StartElement:
			return r.start(d, token)
		case xml.EndElement:
			if isResult(token.Name.Local) {
				r.end()
			}
		}
		return nil
	})
}

func isResult(name string) bool {
	return slices.Contains(testElements, name) || slices.Contains(groupElements, name)
}

func (r *nativeReader) start(d *xml.Decoder, start xml.StartElement) error {
	current, e := r.open[len(r.open)-1], &element{StartElement: start}
	switch name := start.Name.Local; name {
	case "message", "Message", "Text":
		return readFirst(d, start, &current.message)
	case "stack-trace", "full-stacktrace", "StackTrace":
		return readFirst(d, start, &current.trace)
	case "exception", "failure":
		current.kind = cmp.Or(e.attr("class"), e.attr("exception-type"))
	case "ResultSummary", "test-run":
		current.failed = e.hasFailedOutcome()
	default:
		if isResult(name) {
			r.open = append(r.open, &result{element: element{StartElement: start}, failed: name == "error" || e.hasFailedOutcome(), logsBefore: len(r.logs)})
		}
	}
	return nil
}

// readFirst reads an element's text into a field, unless an earlier element filled that.
func readFirst(d *xml.Decoder, start xml.StartElement, field *string) error {
	var text string
	err := d.DecodeElement(&text, &start)
	*field = cmp.Or(*field, strings.Trim(text, " \t\r\n"))
	return err
}

// end closes the innermost result. One that failed along with a result inside it gets no log of its own,
// unless it has a stack trace, as when a fixture's teardown failed too.
func (r *nativeReader) end() {
	last := len(r.open) - 1
	ended := r.open[last]
	r.open = r.open[:last]
	echo := ended.Name.Local == "RunInfo" && strings.HasSuffix(ended.message, "[FAIL]") // xUnit.net's console line
	if !ended.failed || echo || (len(r.logs) > ended.logsBefore && ended.trace == "") {
		return
	}
	name := cmp.Or(ended.attr("name"), ended.attr("testName"))
	log := Log{Suite: cmp.Or(name, "unnamed suite"), Text: ended.String()}
	if slices.Contains(testElements, ended.Name.Local) {
		log.Suite, log.Test = cmp.Or(ended.attr("classname"), r.open[last-1].attr("name")), cmp.Or(name, "unnamed test")
	}
	r.logs = append(r.logs, log)
}

// String gives the failure as a console shows it. Java's traces repeat the message, and .NET's do not.
func (r *result) String() string {
	trace := r.trace
	if strings.HasPrefix(trace, "at ") {
		trace = "   " + trace
	}
	text := strings.TrimSpace(failure{kind: r.kind, message: r.message, text: trace}.String())
	return strings.ReplaceAll(cmp.Or(text, noOutput), string(escapeStandIn), "\x1b")
}
