package index_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestRules(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t, indextest.Report("sure", "One", ""), indextest.Report("maybe", "Two", ""), indextest.Report("line", "Three", ""))
	indextest.AddRule(t, ix, indextest.Shop("sure"), store.Rule{All: indextest.Phrases("drawer spring slack"), None: indextest.Phrases("self test")})
	indextest.AddRule(t, ix, indextest.Shop("maybe"), store.Rule{Any: []store.Pattern{{Text: `toner at \d%`, Regexp: true}}, Tentative: true})
	indextest.AddRule(t, ix, indextest.Shop("line"), store.Rule{All: indextest.Phrases("scanner", "recalibrating"), SameLine: true})
	for _, c := range []struct {
		name, text, matches string
		verdict             rank.Verdict
	}{
		{"a line that is no error", "INFO Drawer-spring: slack", "sure:known", rank.Known},
		{"beside another failure", indextest.Sample(t, "ledger") + "INFO drawer spring slack", "sure:known", rank.Known},
		{"what must not appear", "INFO self test\nINFO drawer spring slack", "", rank.NoFailure},
		{"tentative", "INFO toner at 3%", "maybe:similar", rank.Similar},
		{"on one line", "INFO scanner is recalibrating", "line:known", rank.Known},
		{"on two lines", "INFO scanner\nINFO recalibrating", "", rank.NoFailure},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := indextest.Expect(t, ix, c.text, c.matches)
			if a.Verdict != c.verdict || (c.matches != "" && (a.Matches[0].Basis != answer.ByRule || a.Matches[0].Evidence[0].Signal != string(answer.ByRule))) {
				t.Errorf("got %s with %+v", a.Verdict, a.Matches)
			}
		})
	}

	const hit = "INFO drawer spring slack"
	for _, filter := range []store.Filter{{Tracker: "printer"}, {Project: "printer"}, {Before: indextest.Day(2001)}} {
		if a := indextest.Ask(t, ix, index.Question{Text: hit, Filter: filter}); a.Verdict != rank.NoFailure {
			t.Errorf("outside %+v, a rule makes the paste %s", filter, a.Verdict)
		}
	}
	indextest.Correct(t, ix, "sure", indextest.ExampleIn(t, ix, index.Question{Text: hit}), false)
	indextest.Expect(t, ix, hit, "")
}

func TestRefusalHoldsForDuplicatesUntilOneIsConfirmed(t *testing.T) {
	t.Parallel()
	duplicate := indextest.Report("2", "Checkout breaks", indextest.Sample(t, "voucher"))
	duplicate.DuplicateOf = "1"
	ix := indextest.Of(t, indextest.Report("1", "Clock drifts", ""), duplicate)
	e := indextest.ExampleIn(t, ix, index.Question{Text: duplicate.Body})
	indextest.Correct(t, ix, "1", e, false)
	indextest.Expect(t, ix, duplicate.Body, "")
	indextest.Correct(t, ix, "2", e, true)
	indextest.Expect(t, ix, duplicate.Body, "1:known")
}

func TestGeneralAdviceRanksBelowARealReport(t *testing.T) {
	t.Parallel()
	voucher := indextest.Sample(t, "voucher")
	advice := store.Report{Key: store.Key{Tracker: store.StarterTracker, ID: "advice"}, Title: "A voucher has lapsed twice", Body: voucher}
	ix := indextest.Of(t, advice)
	indextest.AddRule(t, ix, advice.Key, store.Rule{All: indextest.Phrases("has lapsed twice")})
	indextest.Expect(t, ix, voucher, "advice:known")
	old := indextest.Report("1", "Checkout breaks", voucher)
	old.Created = indextest.Day(2010)
	storetest.Put(t, ix.Store, old)
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	indextest.Expect(t, ix, voucher, "1:known advice:known")
}

func TestGeneralAdviceWithoutARuleRanksBelowARealReport(t *testing.T) {
	t.Parallel()
	voucher := indextest.Sample(t, "voucher")
	advice := store.Report{Key: store.Key{Tracker: store.StarterTracker, ID: "advice"}, Title: "ValueError: voucher has lapsed twice", Body: voucher}
	indextest.Expect(t, indextest.Of(t, advice, indextest.Report("1", "Checkout breaks", voucher)), voucher, "1:known advice:known")
}

func TestTheNewestCorrectionOrHintWins(t *testing.T) {
	t.Parallel()
	voucher := indextest.Sample(t, "voucher")
	ix := indextest.Of(t, indextest.Report("1", "Checkout breaks", voucher), indextest.Report("2", "Clock drifts", ""))
	e := indextest.ExampleIn(t, ix, index.Question{Text: voucher})
	indextest.Correct(t, ix, "1", e, true)
	indextest.GiveHint(t, ix, store.GreenRun, e)
	indextest.Expect(t, ix, voucher, "1:known")
	indextest.GiveHint(t, ix, store.Noise, e)
	indextest.Expect(t, ix, voucher, "")
	indextest.Correct(t, ix, "2", e, true)
	indextest.Expect(t, ix, voucher, "2:known 1:known")
}

func TestUndoingARecordedIssueStopsItMatching(t *testing.T) {
	t.Parallel()
	recorded := store.Report{Key: store.Key{Tracker: store.LocalTracker, ID: "1"}, Body: indextest.Sample(t, "voucher")}
	ix := indextest.Of(t, recorded)
	edit := storetest.Teach(t, ix.Store, recorded.Key, store.Annotation{Correction: &store.Correction{Example: indextest.ExampleIn(t, ix, index.Question{Text: recorded.Body}), Same: true}})
	indextest.Expect(t, ix, recorded.Body, "1:known")
	indextest.Undo(t, ix, recorded.Key, edit)
	indextest.Expect(t, ix, recorded.Body, "")
}

func TestGeneralAdviceIgnoresATestThatPassed(t *testing.T) {
	t.Parallel()
	advice := store.Report{Key: store.Key{Tracker: store.StarterTracker, ID: "advice"}, Title: "Advice"}
	ix := indextest.Of(t, advice)
	indextest.AddRule(t, ix, advice.Key, store.Rule{All: indextest.Phrases("signed by unknown authority")})
	indextest.Expect(t, ix, "--- PASS: TestRefuses/signed by unknown authority (0.00s)", "")
	indextest.Expect(t, ix, "certificate signed by unknown authority", "advice:known")
}

func TestADuplicatesNoteFillsInItsOriginals(t *testing.T) {
	t.Parallel()
	duplicate := indextest.Report("2", "Checkout breaks", indextest.Sample(t, "voucher"))
	duplicate.DuplicateOf = "1"
	ix := indextest.Of(t, indextest.Report("1", "Clock drifts", ""), duplicate)
	storetest.Teach(t, ix.Store, indextest.Shop("1"), store.Annotation{Note: &store.Note{Cause: "Skew"}})
	storetest.Teach(t, ix.Store, indextest.Shop("2"), store.Annotation{Note: &store.Note{Cause: "Unknown", Workaround: "Retry", Flake: true}})
	if n := indextest.Expect(t, ix, duplicate.Body, "1:known").Matches[0].Note; n.Cause != "Skew" || n.Workaround != "Retry" || !n.Flake {
		t.Errorf("got %+v", n)
	}
}
