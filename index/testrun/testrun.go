// Package testrun splits a test runner's report, in XML or the output of
// "go test -json", into one log for each failure of a test.
package testrun

import (
	"context"
	"slices"
)

// Log is one failure of a test. Without a Test it is of a suite or
// package that failed as a whole, and without a Suite too, of no test at all.
type Log struct {
	Suite, Test string
	Text        string
}

// noOutput stands for the text of a failure that has none, since an empty log cannot be asked about.
const noOutput = "(no output)"

// Split returns the logs in a text: none for a report in which all passed, and
// the text itself if it is no report. A damaged report gives an error, along with the logs before the damage.
func Split(ctx context.Context, text string) ([]Log, error) {
	switch root := xmlRoot(text); {
	case slices.Contains(junitRoots, root):
		return splitJUnit(text)
	case nativeFormats[root] != "":
		return splitNative(text, nativeFormats[root])
	}
	if r := readGoTest(text); r != nil {
		return r.logs(ctx), r.damage
	}
	return splitEmbedded(text), nil
}
