package index

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestReportUsesItsStoredAnalysisOnlyWhileThatIsCurrent(t *testing.T) {
	t.Parallel()
	ix := indexOf(t, report("1", "It broke", sample(t, "voucher")))
	check := func(wantExtracted bool) {
		t.Helper()
		fresh, err := ix.Report(t.Context(), shop("1"))
		storetest.Must(t, err)
		storetest.Must(t, ix.WithReport(t.Context(), shop("1"), func(r *Report) error {
			if extracted := len(r.reading.Failures) > 0; extracted != wantExtracted {
				t.Errorf("extracted: %v, want %v", extracted, wantExtracted)
			}
			if diff := cmp.Diff(fresh, r, cmpopts.IgnoreUnexported(Report{})); diff != "" {
				t.Errorf("-fresh +got:\n%s", diff)
			}
			return nil
		}))
	}
	check(false)
	storetest.Put(t, ix.store, report("1", "It broke", sample(t, "ledger")))
	check(true)
	storetest.Must(t, ix.CatchUp(t.Context()))
	check(false)
}

func TestLongReportFindsItsLookalikes(t *testing.T) {
	t.Parallel()
	long := report("1", "Nightly", strings.Repeat("INFO basket drawn\n", 20_000))
	long.Comments = []store.Comment{{Body: long.Body + sample(t, "voucher")}}
	ix := indexOf(t, long, report("2", "Checkout breaks", sample(t, "voucher")))
	relatives, err := ix.Relatives(t.Context(), long.Key, 10)
	if err != nil || ids(relatives.Similar) != "2:known" {
		t.Errorf("got %+v, %v", relatives, err)
	}
}
