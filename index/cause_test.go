package index_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/store"
)

func TestReportsThatEndedDifferentlyStandSideBySide(t *testing.T) {
	t.Parallel()
	const skew, replay = "INFO clock skew detected between tills", "INFO replaying archived basket journal"
	voucher := indextest.Sample(t, "voucher")
	ended := func(id, line, resolution string) store.Report {
		r := indextest.Report(id, "Checkout breaks", line+"\n"+voucher)
		r.Status, r.Resolution = "CLOSED", resolution
		return r
	}
	causesIn := func(ix *index.Index) []answer.Cause {
		return indextest.Ask(t, ix, index.Question{Text: "2025-03-01 10:00:00 " + skew + "\n" + voucher}).Failures[0].Causes
	}

	ix := indextest.Of(t, ended("1", skew, "FIXED"), ended("2", replay, "WONTFIX"))
	causes := causesIn(ix)
	if len(causes) != 2 || causes[0].Line != skew || !causes[0].InPaste || causes[0].Outcome.Kind != store.Fixed ||
		causes[1].Line != replay || causes[1].InPaste || causes[1].Outcome.Kind != store.WontFix {
		t.Errorf("the causes are %+v", causes)
	}
	for _, same := range []bool{true, false} {
		indextest.Correct(t, ix, "2", indextest.ExampleIn(t, ix, index.Question{Text: voucher}), same)
		if causes := causesIn(ix); len(causes) != 0 {
			t.Errorf("after a correction to %v, the causes are %+v", same, causes)
		}
	}
	if causes := causesIn(indextest.Of(t, ended("1", skew, "FIXED"), ended("2", replay, "FIXED"))); len(causes) != 0 {
		t.Errorf("reports that ended alike give %+v", causes)
	}
}
