package browse

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestReportUsesItsStoredAnalysisOnlyWhileThatIsCurrent(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t, indextest.Report("1", "It broke", indextest.Sample(t, "voucher")))
	check := func(wantExtracted bool) {
		t.Helper()
		indexed, err := ix.Store.Brief(t.Context(), indextest.Shop("1"))
		storetest.Must(t, err)
		storetest.Must(t, New(ix).WithReport(t.Context(), indextest.Shop("1"), func(r *Report) error {
			reading, err := analysis.ExtractReport(t.Context(), nil, r.Report)
			storetest.Must(t, err)
			fresh := &Report{Report: r.Report, Failures: analysis.DescribeAll(reading.Failures), Outcome: analysis.Outcome(r.Report)}
			if extracted := !bytes.Equal(r.profile, indexed.Profile); extracted != wantExtracted {
				t.Errorf("extracted: %v, want %v", extracted, wantExtracted)
			}
			if diff := cmp.Diff(fresh, r, cmpopts.IgnoreUnexported(Report{})); diff != "" {
				t.Errorf("-fresh +got:\n%s", diff)
			}
			return nil
		}))
	}
	check(false)
	storetest.Put(t, ix.Store, indextest.Report("1", "It broke", indextest.Sample(t, "ledger")))
	check(true)
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	check(false)
}

func TestLongReportFindsItsLookalikes(t *testing.T) {
	t.Parallel()
	long := indextest.Report("1", "Nightly", strings.Repeat("INFO basket drawn\n", 20_000))
	long.Comments = []store.Comment{{Body: long.Body + indextest.Sample(t, "voucher")}}
	ix := indextest.Of(t, long, indextest.Report("2", "Checkout breaks", indextest.Sample(t, "voucher")))
	relatives, err := New(ix).Relatives(t.Context(), long.Key, 10)
	if err != nil || indextest.IDs(relatives.Similar) != "2:known" {
		t.Errorf("got %+v, %v", relatives, err)
	}
}

func TestBadgeCountsTheSightingsOfACauseUnlessItIsGeneric(t *testing.T) {
	t.Parallel()
	for log, want := range map[string]int{indextest.Sample(t, "voucher"): 2, "Error: Process completed with exit code 1.": 1} {
		ix := indextest.Of(t)
		storetest.Put(t, ix.Store, indextest.Report("1", "It broke", log))
		if a := indextest.Ask(t, ix, index.Question{Text: log, Sight: true}); len(a.Failures) == 0 {
			t.Fatalf("no failure in %q", log)
		}
		for _, when := range []string{"before", "after"} {
			if badge, err := New(ix).ReportBadge(t.Context(), indextest.Shop("1")); err != nil || badge.Seen != want {
				t.Errorf("%.40q %s indexing: got %+v, %v, want %d", log, when, badge, err, want)
			}
			storetest.Must(t, ix.Follower.CatchUp(t.Context()))
		}
	}
}

func TestExampleFromAStoredFailureIsThatOfItsPaste(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"voucher", "ledger"} {
		log := "It broke again.\n\n" + indextest.Sample(t, name)
		ix := indextest.Of(t, indextest.Report("1", "It broke", log))
		want := indextest.ExampleIn(t, ix, index.Question{Text: log})
		got, err := New(ix).Example(t.Context(), indextest.Shop("1"), want.Signature)
		if err != nil || got.Template != want.Template || got.Excerpt != want.Excerpt {
			t.Errorf("%s: got %+v, %v, want %+v", name, got, err, want)
		}
	}
}
