package index_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestVerdicts(t *testing.T) {
	t.Parallel()
	voucher, ledger := indextest.Sample(t, "voucher"), indextest.Sample(t, "ledger")
	inComment := indextest.Report("ledger", "Posting stops", "See below.")
	inComment.Comments = []store.Comment{{Body: ledger + "ERROR receipt printer is out of paper"}}
	ix := indextest.Of(t,
		indextest.Report("voucher", "Checkout breaks", voucher),
		inComment,
		indextest.Report("warning", "Slow start", "WARN could not warm the catalogue cache"),
		indextest.Report("generic", "Nightly is red", "ERROR: Job failed: exit code 1"),
		indextest.Report("words", "Basket icon disappears on small screens", "The icon is gone when the window is narrow."),
	)
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(voucher) }
	unknown := "panic: drawer spring snapped\n"
	for _, c := range []struct {
		name, text string
		verdict    rank.Verdict
		matches    string
	}{
		{"other names, paths and lines", edit("Spring", "Autumn", "/srv", "/opt/app", "41", "57"), rank.Known, "voucher:known"},
		{"a log from a comment", ledger, rank.Known, "ledger:known"},
		{"both at once", voucher + ledger, rank.Known, "voucher:known ledger:known"},
		{"a new cause with a known side effect", unknown + ledger, rank.Similar, "ledger:known"},
		{"a further cause", edit("lapsed twice\n", "lapsed twice: clock skew\n"), rank.Similar, "voucher:similar"},
		{"the message from other frames", edit("vouchers.py", "gifts.py", "pricing.py", "refunds.py"), rank.Similar, "voucher:similar"},
		{"the frames with another exception", edit("ValueError: voucher", "OSError: disk"), rank.Similar, "voucher:similar"},
		{"a warning", "WARN could not warm the catalogue cache", rank.Similar, "warning:similar"},
		{"a generic failure", "ERROR: Job failed: exit code 1", rank.Similar, "generic:similar"},
		{"incidental to its report", "ERROR receipt printer is out of paper", rank.Similar, "ledger:similar"},
		{"a symptom in words", "basket icon disappearing on a small screen", rank.Similar, "words:known"},
		{"other words", "invoices are sent in the wrong language", rank.New, ""},
		{"an unreported failure", unknown, rank.New, ""},
		{"healthy output", "2025-02-03 10:15:01 INFO basket icon drawn on small screens", rank.NoFailure, ""},
	} {
		if a := indextest.Ask(t, ix, index.Question{Text: c.text}); a.Verdict != c.verdict || indextest.IDs(a.Matches) != c.matches {
			t.Errorf("%s: got %s with %q, want %s with %q", c.name, a.Verdict, indextest.IDs(a.Matches), c.verdict, c.matches)
		}
	}
}

func TestOneChangedCallerIsStillKnown(t *testing.T) {
	t.Parallel()
	trace := func(callers ...string) string {
		return "java.lang.IllegalStateException: ledger segment is sealed\n\tat com.example." +
			strings.Join(callers, "(A.java:1)\n\tat com.example.") + "(A.java:1)"
	}
	ix := indextest.Of(t, indextest.Report("1", "Posting stops", trace("Segment.append", "Book.post", "Batch.flush", "Job.run", "Pool.work")))
	bare := func(caller string) string {
		return strings.Replace(trace("Util.check", caller, "Job.step", "Job.loop", "Clock.tick", "Clock.go", "Main.main"), ": ledger segment is sealed", "", 1)
	}
	storetest.Put(t, ix.Store, indextest.Report("2", "Import stops", bare("Import.read")))
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	for text, want := range map[string]rank.Verdict{
		bare("Export.write"): rank.Similar,
		trace("Segment.append", "Book.post", "Batch.drain", "Job.run", "Pool.work"):    rank.Known,
		trace("Segment.append", "Audit.note", "Login.check", "Web.serve", "Pool.work"): rank.Similar,
	} {
		if a := indextest.Ask(t, ix, index.Question{Text: text}); a.Verdict != want {
			t.Errorf("got %s, want %s for\n%s", a.Verdict, want, text)
		}
	}
}

func TestSignatureOfManyIssuesIsNotKnownUnlessTheyAreOne(t *testing.T) {
	t.Parallel()
	for duplicateOf, want := range map[string]rank.Verdict{"": rank.Similar, "elsewhere": rank.Known} {
		var reports []store.Report
		for i := range 10 {
			r := indextest.Report(fmt.Sprint(i), fmt.Sprint("Bug ", i), indextest.Sample(t, "ledger"))
			r.DuplicateOf = duplicateOf
			reports = append(reports, r)
		}
		if a := indextest.Ask(t, indextest.Of(t, reports...), index.Question{Text: indextest.Sample(t, "ledger")}); a.Verdict != want {
			t.Errorf("duplicates of %q: got %s, want %s", duplicateOf, a.Verdict, want)
		} else if alone := indextest.Ask(t, indextest.Of(t, reports[0]), index.Question{Text: indextest.Sample(t, "ledger")}); want == rank.Known &&
			a.Matches[0].Confidence < 0.8*alone.Matches[0].Confidence {
			t.Errorf("duplicates lower the confidence from %v to %v", alone.Matches[0].Confidence, a.Matches[0].Confidence)
		}
	}
}

func TestDuplicateAnswersWithItsOriginalWithinTheFilter(t *testing.T) {
	t.Parallel()
	original, duplicate := indextest.Report("1", "Prices are off", "No log."), indextest.Report("2", "Checkout breaks", indextest.Sample(t, "voucher"))
	original.Status, original.Resolution, original.Project, original.Created = "Closed", "Fixed", "core", indextest.Day(2022)
	duplicate.DuplicateOf, duplicate.Project, duplicate.Created = "1", "web", indextest.Day(2020)
	ix := indextest.Of(t, original, duplicate)

	a := indextest.Ask(t, ix, index.Question{Text: indextest.Sample(t, "voucher")})
	if m := a.Matches[0]; indextest.IDs(a.Matches) != "1:known" || m.Via == nil || m.Via.ID != "2" || m.Outcome.Kind != store.Fixed {
		t.Errorf("got %+v, want the fixed original via its duplicate", a.Matches)
	}
	for filter, want := range map[store.Filter]string{
		{Project: "web"}: "2:known",
		{Tracker: "shop", Before: indextest.Day(2021)}: "2:known",
		{Before: indextest.Day(2020).Add(1)}:           "2:known",
		{Before: indextest.Day(2020)}:                  "",
		{Tracker: "other"}:                             "",
	} {
		if a := indextest.Ask(t, ix, index.Question{Text: indextest.Sample(t, "voucher"), Filter: filter}); indextest.IDs(a.Matches) != want || (want == "" && len(a.Matches) > 0) {
			t.Errorf("%+v: got %q of %d, want %q", filter, indextest.IDs(a.Matches), len(a.Matches), want)
		}
	}

	relatives, err := browse.New(ix).Relatives(t.Context(), original.Key, 10)
	storetest.Must(t, err)
	if len(relatives.Duplicates) != 1 || relatives.Duplicates[0].ID != "2" || len(relatives.Similar) != 0 {
		t.Errorf("the original's relatives are %+v", relatives)
	}
}

func TestReportsThatDuplicateEachOtherStandForThemselves(t *testing.T) {
	t.Parallel()
	a, b := indextest.Report("1", "First", indextest.Sample(t, "voucher")), indextest.Report("2", "Second", "No log.")
	a.DuplicateOf, b.DuplicateOf = "2", "1"
	if got := indextest.Ask(t, indextest.Of(t, a, b), index.Question{Text: a.Body}); indextest.IDs(got.Matches) != "1:known" {
		t.Errorf("got %q", indextest.IDs(got.Matches))
	}
}

func TestAgeNeverBeatsTheSameSignature(t *testing.T) {
	t.Parallel()
	const line = "ERROR: Job failed: exit code 1"
	old, recent := indextest.Report("old", "Nightly", line), indextest.Report("recent", "Nightly", strings.Replace(line, "1", "2", 1))
	old.Created, recent.Created = indextest.Day(2001), indextest.Day(2025)
	a := indextest.Ask(t, indextest.Of(t, old, recent), index.Question{Text: line, Filter: store.Filter{Before: indextest.Day(2025).Add(time.Hour)}})
	if len(a.Matches) != 2 || a.Matches[0].ID != "old" {
		t.Errorf("got %+v, want the old report first", a.Matches)
	}
}

func TestEvidenceMarksWhatAgreesIsMaskedAndDiffers(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t, indextest.Report("1", "Checkout breaks", indextest.Sample(t, "voucher")))
	a := indextest.Ask(t, ix, index.Question{Text: strings.Replace(indextest.Sample(t, "voucher"), `"Spring" has lapsed twice`, `"Autumn" has lapsed early`, 1)})
	evidence := a.Matches[0].Evidence
	if diff := cmp.Diff([]answer.Piece{
		{Text: "ValueError", Mark: answer.Agrees}, {Text: ": ", Mark: answer.Plain}, {Text: "voucher", Mark: answer.Agrees}, {Text: ` "`, Mark: answer.Plain}, {Text: "Autumn", Mark: answer.Masked}, {Text: `" `, Mark: answer.Plain},
		{Text: "has lapsed", Mark: answer.Agrees}, {Text: " ", Mark: answer.Plain}, {Text: "early", Mark: answer.Differs},
	}, evidence[0].Rows[0].Yours); diff != "" {
		t.Errorf("message: -want +got:\n%s", diff)
	}
	if diff := cmp.Diff([]answer.Piece{
		{Text: `File "`, Mark: answer.Plain}, {Text: "/srv/shop/shop/", Mark: answer.Masked}, {Text: "vouchers", Mark: answer.Agrees}, {Text: `.py", line `, Mark: answer.Plain}, {Text: "12", Mark: answer.Masked},
		{Text: ", in ", Mark: answer.Plain}, {Text: "apply", Mark: answer.Agrees},
	}, evidence[1].Rows[0].Theirs); diff != "" {
		t.Errorf("frame: -want +got:\n%s", diff)
	}
}

func TestAnswerHoldsNoSecretAndNoNull(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t, indextest.Report("1", "Login fails", "ERROR ledger login rejected: password=st0red-secret"))
	for _, text := range []string{
		"ERROR ledger login rejected: password=p4sted-secret",
		`{"level":"error","msg":"ledger login rejected: \u0070assword=p4sted-secret"}`,
		`{"level":"info","msg":"ledger login: \u0070assword=p4sted-secret"}`,
		"all 3 checks passed",
	} {
		encoded, err := json.Marshal(indextest.Ask(t, ix, index.Question{Text: text}))
		storetest.Must(t, err)
		if s := string(encoded); strings.Contains(s, "-secret") || strings.Contains(s, "null") {
			t.Errorf("%s gave %s", text, s)
		}
	}
}

func TestBadQuestionsAreInvalid(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t)
	for _, q := range []index.Question{{Text: " \n"}, {Text: "x", Limit: -1}, {Text: "x", Limit: index.MaxLimit + 1}} {
		if _, err := ix.Matcher.Match(t.Context(), q); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%+v: got %v", q, err)
		}
	}
}
