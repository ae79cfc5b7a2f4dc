package index_test

import (
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestAdviceComparesThePasteWithTheFix(t *testing.T) {
	t.Parallel()
	voucher, ledger := indextest.Sample(t, "voucher"), indextest.Sample(t, "ledger")
	fixed, noted := indextest.Report("1", "Checkout breaks", voucher), indextest.Report("2", "Posting stops", ledger)
	fixed.Project, fixed.Status, fixed.Resolution, fixed.Versions, fixed.FixedIn = "till", "CLOSED", "FIXED", []string{"2.3.0"}, []string{"2.4.1"}
	noted.Project = "till"
	ix := indextest.Of(t, fixed, noted)
	storetest.Teach(t, ix.Store, noted.Key, store.Annotation{Note: &store.Note{FixedIn: []string{"2.6.0"}}})
	for _, c := range []struct{ name, text, kind, says string }{
		{"older", "till version 2.3.5\n" + voucher, "upgrade", "Upgrade to 2.4.1"},
		{"newer", "till version 2.5.0\n" + voucher, "regression", "possibly a regression"},
		{"older than a note's fix", "till version 2.5.0\n" + ledger, "upgrade", "Upgrade to 2.6.0"},
		{"no version", voucher, "", ""},
		{"another product's version", "nginx version 1.25.3\n" + voucher, "", ""},
		{"only similar", "till version 2.3.5\n" + strings.ReplaceAll(voucher, "twice\n", "twice: clock skew\n"), "", ""},
	} {
		got := indextest.Ask(t, ix, index.Question{Text: c.text}).Matches[0].Advice
		if (got == nil) != (c.kind == "") || (got != nil && (got.Kind != c.kind || !strings.Contains(got.Summary, c.says) || got.Line != 1)) {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestAdviceUsesTheReleaseOnTheLogsBranch(t *testing.T) {
	t.Parallel()
	voucher := indextest.Sample(t, "voucher")
	fixed := indextest.Report("1", "Checkout breaks", voucher)
	fixed.Project, fixed.Status = "till", "Fix Released"
	for _, release := range []string{"till 14.0.0", "ledger 13.1.1", "till 13.1.2"} {
		fixed.Comments = append(fixed.Comments, store.Comment{
			Created: time.Date(2016, 9, 2, 0, 0, 0, 0, time.UTC), Body: "This issue was fixed in the shop/" + release + " release.",
		})
	}
	ix := indextest.Of(t, fixed)
	for version, want := range map[string]string{"13.1.1": "Upgrade to 13.1.2", "13.1.3": "possibly a regression. The fix is in 13.1.2"} {
		log := "2017-03-01 10:00:00 INFO till.service Starting worker (version " + version + ")\n" + voucher
		if got := indextest.Ask(t, ix, index.Question{Text: log}).Matches[0].Advice; got == nil || !strings.Contains(got.Summary, want) {
			t.Errorf("%s: got %+v, want %q", version, got, want)
		}
	}
}
