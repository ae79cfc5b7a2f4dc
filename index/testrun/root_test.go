package testrun

import (
	"slices"
	"testing"
)

func TestAFailureCountsUnderEveryRoot(t *testing.T) {
	t.Parallel()
	const failed = `<testcase classname="Till" name="opens"><failure>expected 1</failure></testcase>`
	want := []Log{{Suite: "Till", Test: "opens", Text: "expected 1"}}
	for _, report := range []string{
		failed,
		`<testrun name="shop" failures="1">` + failed + `</testrun>`,
		`<testrun name="shop" failures="1"><testsuite name="Till">` + failed + `</testsuite></testrun>`,
	} {
		got, err := Split(t.Context(), report)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q and %v, want %q", report, got, err, want)
		}
	}
}
