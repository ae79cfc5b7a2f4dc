package testrun

import (
	"slices"
	"testing"
)

func TestAReportAmongOtherOutputIsRead(t *testing.T) {
	t.Parallel()
	const (
		banner = "> shop@1.0.0 test\n"
		after  = "Error: a < b & the upload failed\n"
		failed = "<testsuite name=\"Till\">\n<testcase name=\"opens\"><failure>expected 1</failure></testcase>\n</testsuite>\n"
		passed = "<testsuite><testcase name=\"opens\"/></testsuite>\n"
		cut    = "<testsuite>\n<testcase name=\"opens\">\n</testsuite>\n"
	)
	failure := Log{Suite: "Till", Test: "opens", Text: "expected 1"}
	for text, want := range map[string][]Log{
		banner + failed + after:          {failure, {Text: banner + after}},
		banner + failed + after + failed: {failure, failure, {Text: banner + after}},
		banner + `<?xml version="1.0"?><testsuites>` + failed + "</testsuites>": {failure, {Text: banner}},
		banner + passed + after: {{Text: banner + passed + after}},
		banner + cut + after:    {{Text: banner + cut + after}},
	} {
		got, err := Split(t.Context(), text)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %q and %v, want %q", text, got, err, want)
		}
	}
}
