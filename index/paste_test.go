package index_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestMatchReadAnswersAsMatchDoesAfterEachEdit(t *testing.T) {
	t.Parallel()
	const symptom = "The receipts come out with tomorrow's date on them."
	ledger, voucher := indextest.Sample(t, "ledger"), indextest.Sample(t, "voucher")
	for name, c := range map[string]struct{ text, failure string }{
		"two failures": {ledger + voucher, ledger}, "the other failure": {ledger + voucher, voucher}, "a symptom": {symptom, symptom},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ix := indextest.Of(t, indextest.Report("1", "Posting stops", ledger), indextest.Report("2", "Clock drifts", ""))
			q, e := index.Question{Text: c.text, Now: indextest.Day(2024)}, indextest.ExampleIn(t, ix, index.Question{Text: c.failure})
			for _, edit := range []struct {
				name  string
				apply func()
			}{
				{"nothing", func() {}},
				{"a cause hint", func() { indextest.GiveHint(t, ix, store.Cause, e) }},
				{"a refusal", func() { indextest.Correct(t, ix, "1", e, false) }},
				{"a noise hint", func() { indextest.GiveHint(t, ix, store.Noise, e) }},
				{"a confirmation", func() { indextest.Correct(t, ix, "2", e, true) }},
				{"a rule", func() {
					indextest.AddRule(t, ix, indextest.Shop("1"), store.Rule{All: indextest.Phrases("has lapsed twice")})
				}},
			} {
				paste, err := ix.Matcher.Read(t.Context(), q)
				storetest.Must(t, err)
				edit.apply()
				got, err := ix.Matcher.MatchRead(t.Context(), paste)
				storetest.Must(t, err)
				if diff := cmp.Diff(indextest.Ask(t, ix, q), got, cmpopts.EquateApprox(0, 1e-3)); diff != "" {
					t.Errorf("after %s: -Match +MatchRead:\n%s", edit.name, diff)
				}
			}
		})
	}
}
