package index_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

func TestWhatARunSurvivedIsOutOfTheVerdict(t *testing.T) {
	t.Parallel()
	ledger := indextest.Sample(t, "ledger")
	ix := indextest.Of(t, indextest.Report("1", "Posting stops", ledger), indextest.Report("2", "The drawer sticks", ""))
	indextest.AddRule(t, ix, indextest.Shop("2"), store.Rule{All: indextest.Phrases("counting the coins")})
	passed := "counting the coins\n" + ledger + "Finished: SUCCESS\n"
	a := indextest.Ask(t, ix, index.Question{Text: passed})
	if a.Verdict != rank.NoFailure || !a.Passed || len(a.Failures)+len(a.Matches) > 0 || len(a.Survived) != 1 {
		t.Fatalf("a run that passed: got %+v", a)
	}
	survived := a.Survived[0]
	for name, q := range map[string]index.Question{
		"without its ending":    {Text: ledger},
		"as a draft report":     {Text: ledger + "Finished: SUCCESS\n", Title: "An error in the nightly run"},
		"with its lines picked": {Text: passed, FirstLine: survived.FirstLine, LastLine: survived.LastLine},
	} {
		a := indextest.Ask(t, ix, q)
		if a.Verdict != rank.Known || a.Passed || len(a.Survived) > 0 || a.Failures[0].Signature != survived.Signature {
			t.Errorf("%s: got %+v", name, a)
		}
	}
}

func TestReportKeepsTheFailureOfARunThatPassed(t *testing.T) {
	t.Parallel()
	ledger := indextest.Sample(t, "ledger")
	indextest.Expect(t, indextest.Of(t, indextest.Report("1", "Posting stops", ledger+"Finished: SUCCESS\n")), ledger, "1:known")
}

func TestLinesThatAreNotPlainlyHealthyAreSearchedAsText(t *testing.T) {
	t.Parallel()
	const output = "$ till count\ncoins=17 drawer=-3 float=NaN\n"
	ix := indextest.Of(t, indextest.Report("1", "The drawer count is negative and the float is NaN", output), indextest.Report("2", "Clock drifts", ""))
	a := indextest.Ask(t, ix, index.Question{Text: output})
	if !a.AsText || a.Verdict == rank.NoFailure || len(a.Matches) == 0 || a.Matches[0].ID != "1" {
		t.Errorf("got %+v", a)
	}
}
