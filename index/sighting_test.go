package index_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/indextest"
)

func TestAnswerCountsTheEarlierPastesThatLeftASighting(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t)
	for i, step := range []struct {
		sight, keep bool
		before      int
	}{{true, true, 0}, {false, true, 1}, {true, true, 1}, {true, false, 2}, {false, true, 2}} {
		if ix.Sightings.Keep = 0; step.keep {
			ix.Sightings.Keep = index.DefaultKeepSightings
		}
		if seen := indextest.Ask(t, ix, index.Question{Text: indextest.Sample(t, "ledger"), Sight: step.sight}).Failures[0].Seen; seen.Count != step.before {
			t.Errorf("paste %d was seen %d times, want %d", i+1, seen.Count, step.before)
		}
	}
}

func TestEachCopyOfALogLeavesASighting(t *testing.T) {
	t.Parallel()
	ix, q := indextest.Of(t), index.Question{Text: indextest.Sample(t, "ledger"), Sight: true, Copies: 3}
	for _, before := range []int{0, 3} {
		if seen := indextest.Ask(t, ix, q).Failures[0].Seen; seen.Count != before {
			t.Errorf("it was seen %d times, want %d", seen.Count, before)
		}
	}
}
