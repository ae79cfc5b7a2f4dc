package testrun

import (
	"cmp"
	"context"
	"strings"

	"github.com/seenit-kb/seenit/index/extract"
)

// Stated returns the text to match. The runner said that the test failed, so if the text alone
// shows no failure, as with a bare timeout, it gets a "FAIL:" heading.
func (l Log) Stated(ctx context.Context) string {
	name := strings.Join(strings.Fields(cmp.Or(l.Test, l.Suite)), " ")
	if name == "" || showsFailure(ctx, l.Text) {
		return l.Text
	}
	var text strings.Builder
	text.WriteString("FAIL: " + name + "\n")
	for line := range strings.Lines(l.Text) {
		if line != noOutput && strings.TrimSpace(line) != "" { // a blank line would end the failure
			text.WriteString("    " + line)
		}
	}
	return text.String()
}

// showsFailure reports whether a failure can be read in a text, or whether ctx ended first.
func showsFailure(ctx context.Context, text string) bool {
	reading, err := extract.Read(ctx, text)
	return err != nil || len(reading.Failures) > 0
}
