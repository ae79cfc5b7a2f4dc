package testrun

import (
	"regexp"
	"strings"
)

var (
	pytestError    = regexp.MustCompile(`(?m)^E {3}`)
	pytestLocation = regexp.MustCompile(`(?m)^\S+\.py:\d+:`)
	// pytestFailedLine is the marked line in the listing of a test.
	pytestFailedLine = regexp.MustCompile(`(?ms)^\s*(?:async )?def \w+\(.*^> {3}`)
	pytestClass      = regexp.MustCompile(`\.([A-Z][\w.]*)$`)
	// pytestFixtureError is a message such as: failed on teardown with "OSError: jammed"
	pytestFixtureError = regexp.MustCompile(`(?s)^failed on (?:setup|teardown) with "(.+)"$`)
)

// withPytestHeading restores the line that pytest prints above a failure and leaves out of
// its XML. With it, the failure has the signature of the same one pasted from a terminal.
func withPytestHeading(l Log) Log {
	if !pytestError.MatchString(l.Text) || !pytestLocation.MatchString(l.Text) {
		return l
	}
	name := strings.Join(strings.Fields(l.Test), " ")
	if class := pytestClass.FindStringSubmatch(l.Suite); class != nil {
		name = class[1] + "." + name
	}
	l.Text = "___ " + name + " ___\n" + l.Text
	return l
}
