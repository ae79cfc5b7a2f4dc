package testrun

import (
	"regexp"
	"strings"
)

var (
	// ginkgo1Failure is the spec's position, the message, and the position at which it failed.
	ginkgo1Failure = regexp.MustCompile(`(?s)^(\S+\.go:\d+)\n(.+?)\n(\S+\.go:\d+)(\n.*)?$`)
	ginkgo2Closing = regexp.MustCompile(`(?m)^In \[.+\] at: (\S+\.go:\d+)`)
)

// withGinkgoHeading restores the lines that Ginkgo prints above a failure and leaves out of
// its XML. With them, the failure has the signature of the same one pasted from a terminal.
func withGinkgoHeading(l Log) Log {
	name := strings.Join(strings.Fields(l.Test), " ")
	if m := ginkgo2Closing.FindStringSubmatch(l.Text); m != nil {
		l.Text = "• [FAILED] [0 seconds]\n" + name + "\n" + m[1] + "\n\n" + l.Text
	} else if m := ginkgo1Failure.FindStringSubmatch(l.Text); m != nil {
		l.Text = "• Failure [0 seconds]\n" + name + "\n" + m[1] + "\n\n" + m[2] + "\n\n" + m[3] + m[4]
	}
	return l
}
