package dialect_test

import (
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
)

func TestEachEventRuleReadsItsSample(t *testing.T) {
	t.Parallel()
	for sample, want := range dialect.EventSamples() {
		var lines []logtext.Line
		for text := range strings.SplitSeq(sample, "\n") {
			lines = append(lines, logtext.Line{Text: text})
		}
		if got := dialect.Events(lines); len(got) != 1 || got[0].Kind != want {
			t.Errorf("%q gives the events %v, want one of kind %d", sample, got, want)
		}
	}
}
