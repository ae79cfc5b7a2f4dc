package index_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/engine/searchtest"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestOwnTraceIsCertainAtAnyAgeAmongFewReportsOrMany(t *testing.T) {
	t.Parallel()
	old := indextest.Report("old", "Checkout breaks", indextest.Sample(t, "voucher"))
	old.Created = indextest.Day(2005)
	for _, others := range []int{0, 4, 2000} {
		a := indextest.Ask(t, indextest.Of(t, append(indextest.Jams(others), old)...), index.Question{Text: old.Body})
		if m := a.Matches[0]; m.ID != "old" || m.Confidence < rank.MinCertain {
			t.Errorf("among %d others: got %s at %v", others, m.ID, m.Confidence)
		}
	}
}

func TestTraceThatWasReportedTwiceIsKnown(t *testing.T) {
	t.Parallel()
	voucher := indextest.Sample(t, "voucher")
	ix := indextest.Of(t, indextest.Report("1", "Checkout breaks", voucher), indextest.Report("2", "Cannot pay", voucher))
	if a := indextest.Ask(t, ix, index.Question{Text: voucher}); a.Verdict != rank.Known {
		t.Errorf("got %s with %q", a.Verdict, indextest.IDs(a.Matches))
	}
}

func TestLastLineOfATraceFindsItsReport(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t, indextest.Report("1", "Posting stops", "java.lang.IllegalStateException: the ledger of this till is sealed for good\n\tat com.example.Book.post(Book.java:4)"))
	indextest.Expect(t, ix, "ERROR the ledger of this till is sealed for good", "1:known")
}

func TestVerdictsFollowTheConfidence(t *testing.T) {
	t.Parallel()
	voucher, ledger := indextest.Sample(t, "voucher"), indextest.Sample(t, "ledger")
	ix := indextest.Of(t, append(indextest.Jams(5), indextest.Report("v", "Checkout breaks", voucher), indextest.Report("l", "Posting stops", ledger))...)
	seen := map[rank.Verdict]bool{}
	for _, text := range []string{voucher, ledger + voucher, strings.ReplaceAll(voucher, "twice", "twice: clock skew"), "error: the paper is jammed", "checkout is slow"} {
		for _, m := range indextest.Ask(t, ix, index.Question{Text: text}).Matches {
			seen[m.Verdict] = true
			if (m.Verdict == rank.Known) != (m.Confidence >= rank.MinKnown) || (m.Verdict == rank.Weak) != (m.Confidence < rank.MinSimilar) {
				t.Errorf("%.30q: %s is %s at %v", text, m.ID, m.Verdict, m.Confidence)
			}
		}
	}
	if len(seen) != 3 {
		t.Errorf("only %v were tried", seen)
	}
}

func TestWeightsOfAnEarlierReleaseAreSetAsideWithAWord(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := storetest.Open(t, dir)
	storetest.Must(t, os.WriteFile(filepath.Join(dir, store.WeightsFile), fmt.Appendln(nil, "text 4.62\nconfidence.base -4.27"), 0o600))
	var logged strings.Builder
	ix, err := index.Open(t.Context(), dir, searchtest.Cluster(t), s, slog.New(slog.NewTextHandler(&logged, nil)))
	storetest.Must(t, err)
	storetest.Must(t, ix.Close())
	if *ix.Matcher.Model != *rank.DefaultModel() || !strings.Contains(logged.String(), "run seenit fit again") {
		t.Errorf("it logged %q", logged.String())
	}
}

func TestBeingNewMakesNoDoubtfulMatchKnown(t *testing.T) {
	t.Parallel()
	voucher := indextest.Sample(t, "voucher")
	for name, c := range map[string]struct{ reported, pasted string }{
		"a generic failure": {"error: Command failed with exit code 1", "error: Command failed with exit code 1"},
		"a warning":         {"WARN could not warm the catalogue cache", "WARN could not warm the catalogue cache"},
		"another service":   {"Error: connect ECONNREFUSED 192.0.2.7:6379", "Error: connect ECONNREFUSED 192.0.2.7:5672"},
		"another message":   {voucher, strings.ReplaceAll(voucher, "has lapsed twice", "belongs to another shop")},
	} {
		r := indextest.Report("1", c.reported[:20], c.reported)
		r.Created = time.Now().Add(-time.Hour)
		if a := indextest.Ask(t, indextest.Of(t, r), index.Question{Text: c.pasted}); indextest.IDs(a.Matches) != "1:similar" {
			t.Errorf("%s: got %q", name, indextest.IDs(a.Matches))
		}
	}
}
