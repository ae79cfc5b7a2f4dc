package dialect_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
)

func TestEachEventRuleReadsItsSample(t *testing.T) {
	t.Parallel()
	for sample, want := range dialect.EventSamples() {
		if got := dialect.Events([]logtext.Line{{Text: sample}}); len(got) != 1 || got[0].Kind != want {
			t.Errorf("%q gives the events %v, want one of kind %d", sample, got, want)
		}
	}
}
