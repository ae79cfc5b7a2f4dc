package taught_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// rebuilt returns an index that is built from nothing but another's store.
func rebuilt(t *testing.T, old *index.Index) *index.Index {
	t.Helper()
	ix := indextest.Open(t, t.TempDir(), old.Store)
	t.Cleanup(func() { storetest.Must(t, ix.Close()) })
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	return ix
}

func TestCorrectionsApplyAtOnceAndOutliveTheIndex(t *testing.T) {
	t.Parallel()
	voucher := indextest.Sample(t, "voucher")
	ix := indextest.Of(t, indextest.Report("1", "Checkout breaks", voucher), indextest.Report("2", "Clock drifts", "The till is an hour ahead."))
	e, again := indextest.ExampleIn(t, ix, index.Question{Text: voucher}), strings.ReplaceAll(voucher, "Spring", "Autumn")
	confirmation := indextest.Correct(t, ix, "2", e, true)
	if m := indextest.Expect(t, ix, again, "2:known 1:known").Matches[0]; m.Basis != answer.ByCorrection || !strings.Contains(m.Evidence[0].Summary, "maintainer") {
		t.Errorf("the match is %+v", m)
	}
	refusal := indextest.Correct(t, ix, "1", e, false)
	indextest.Expect(t, ix, again, "2:known")
	indextest.Expect(t, rebuilt(t, ix), again, "2:known")

	indextest.Undo(t, ix, indextest.Shop("2"), confirmation)
	if a := indextest.Expect(t, ix, again, ""); a.Verdict != rank.New {
		t.Errorf("with its only report refused, the paste is %s", a.Verdict)
	}
	indextest.Undo(t, ix, indextest.Shop("1"), refusal)
	indextest.Expect(t, ix, again, "1:known")
}

func TestSymptomInWordsCanBeCorrected(t *testing.T) {
	t.Parallel()
	const symptom = "The receipts come out with tomorrow's date on them."
	ix := indextest.Of(t, indextest.Report("1", "Clock drifts", "Time zone mix-up."))
	indextest.Correct(t, ix, "1", indextest.ExampleIn(t, ix, index.Question{Text: symptom}), true)
	indextest.Expect(t, ix, symptom, "1:known")
}

func TestCorrectionOfAnOlderExtractorStillApplies(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"voucher", "ledger"} {
		text := indextest.Sample(t, name)
		ix := indextest.Of(t, indextest.Report("1", "Has the log", text), indextest.Report("2", "Clock drifts", ""))
		today := indextest.ExampleIn(t, ix, index.Question{Text: text})
		old := today
		old.Signature, old.Extractor = "0123456789abcdef", analysis.Version-1
		indextest.Correct(t, ix, "1", old, false)
		indextest.Correct(t, ix, "2", old, true)
		indextest.Expect(t, ix, text, "2:known")
		if got, _, err := browse.New(ix).Successor(t.Context(), old.Signature); got != today.Signature || err != nil {
			t.Errorf("%s: the old signature leads to %q, %v", name, got, err)
		}

		indextest.Correct(t, ix, "1", today, true)
		indextest.Correct(t, ix, "2", today, false)
		indextest.Expect(t, ix, text, "1:known")
		if d, err := browse.New(ix).Signature(t.Context(), today.Signature, 0, 10); err != nil || len(d.Confirmed) != 1 || d.Confirmed[0].ID != "1" {
			t.Errorf("%s: confirmed are %+v, %v", name, d.Confirmed, err)
		}
	}
}

func TestPickedLinesLeadThisPasteAndLaterOnes(t *testing.T) {
	t.Parallel()
	const picked = "drawer spring tension reads below the service limit"
	ledger := indextest.Sample(t, "ledger")
	ix := indextest.Of(t, indextest.Report("1", "Posting stops", ledger))
	indextest.GiveHint(t, ix, store.Cause, indextest.ExampleIn(t, ix, index.Question{Text: picked + "\n" + ledger, FirstLine: 1}))
	a := indextest.Ask(t, ix, index.Question{Text: "starting\n" + picked + "\n" + ledger})
	if len(a.Failures) != 2 || a.Failures[0].Message != picked || a.Failures[0].Line != 2 || a.Verdict != rank.Similar {
		t.Errorf("got %s with %+v", a.Verdict, a.Failures)
	}
	for _, q := range []index.Question{{FirstLine: 99}, {FirstLine: 3, LastLine: 2}, {LastLine: 2}, {FirstLine: -1}} {
		q.Text = ledger
		if _, err := ix.Matcher.Match(t.Context(), q); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("lines %d to %d gave %v", q.FirstLine, q.LastLine, err)
		}
	}
}

func TestNoiseDropsOutUntilThatIsUndone(t *testing.T) {
	t.Parallel()
	ledger := indextest.Sample(t, "ledger")
	ix := indextest.Of(t, indextest.Report("1", "Posting stops", ledger))
	edit := indextest.GiveHint(t, ix, store.Noise, indextest.ExampleIn(t, ix, index.Question{Text: ledger}))
	if a := indextest.Expect(t, ix, ledger, ""); a.Verdict != rank.NoFailure || len(a.Noise) != 1 {
		t.Errorf("got %s with the noise %+v", a.Verdict, a.Noise)
	}
	indextest.Undo(t, ix, store.HintsReport().Key, edit)
	indextest.Expect(t, ix, ledger, "1:known")
}

func TestNoteComesWithTheAnswer(t *testing.T) {
	t.Parallel()
	duplicate := indextest.Report("2", "Checkout breaks", indextest.Sample(t, "voucher"))
	duplicate.DuplicateOf = "1"
	ix := indextest.Of(t, indextest.Report("1", "Clock drifts", ""), duplicate)
	for _, id := range []string{"2", "1"} {
		storetest.Teach(t, ix.Store, indextest.Shop(id), store.Annotation{Note: &store.Note{Cause: "Said on " + id, Flake: true}})
		if n := indextest.Expect(t, ix, duplicate.Body, "1:known").Matches[0].Note; n.Text() != "Said on "+id || !n.Flake {
			t.Errorf("after a note on %s, the answer has %+v", id, n)
		}
	}
}
