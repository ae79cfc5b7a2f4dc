package index_test

import (
	"testing"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// Each step asks first what the step before asked, so every cache holds the report as it was.
func TestAnswersFollowAnotherProcess(t *testing.T) {
	const jam, leak = "java.io.IOException: paper jam in the receipt printer", "java.io.IOException: coolant leaks from the freezer valve"
	dir := t.TempDir()
	ix, other := indextest.Open(t, dir, storetest.Open(t, dir)), storetest.Open(t, dir)
	t.Cleanup(func() { storetest.Must(t, ix.Close()) })
	catchUp := func() { storetest.Must(t, ix.Follower.CatchUp(t.Context())) }
	ask := func(text string) []answer.Match { return indextest.Ask(t, ix, index.Question{Text: text}).Matches }
	first := func(text string) answer.Match {
		t.Helper()
		matches := ask(text)
		if len(matches) == 0 {
			t.Fatalf("nothing matches %q", text)
		}
		return matches[0]
	}

	report := indextest.Report("1", "Till stops", jam)
	storetest.Put(t, other, report)
	catchUp()
	if m := first(jam); m.Title != "Till stops" || m.Outcome.Kind == store.Fixed || first(leak).Basis == answer.BySignature {
		t.Fatalf("at first: got %+v", m)
	}

	report.Title, report.Body, report.Updated = "Freezer warms", leak, indextest.Day(2020)
	storetest.Put(t, other, report)
	if m := first(jam); m.Title != "Freezer warms" {
		t.Errorf("an update that is not yet indexed: the title is %q", m.Title)
	}
	catchUp()
	if m := first(leak); m.Basis != answer.BySignature {
		t.Errorf("an indexed update: the new failure matches by %s", m.Basis)
	}
	if matches := ask("The coolant of the freezer is leaking"); len(matches) != 1 {
		t.Errorf("an indexed update: its new words find %d reports", len(matches))
	}

	storetest.Teach(t, other, report.Key, store.Annotation{Note: &store.Note{Workaround: "Close the valve."}})
	if m := first(leak); m.Note == nil || m.Note.Workaround != "Close the valve." {
		t.Errorf("a note: got %+v", m.Note)
	}
	catchUp()
	first(leak)

	duplicate := indextest.Report("2", "Puddle", "No log.")
	duplicate.DuplicateOf = "1"
	duplicate.History = store.History{{Annotation: store.Annotation{Note: &store.Note{Cause: "A worn seal."}}}}
	storetest.Put(t, other, duplicate)
	first(leak)
	catchUp()
	if m := first(leak); m.Note == nil || m.Note.Cause != "A worn seal." {
		t.Errorf("a new duplicate of an unchanged report: the note is %+v", m.Note)
	}

	storetest.Must(t, other.DeleteReport(t.Context(), report.Key))
	if matches := ask(leak); len(matches) != 0 {
		t.Errorf("a deletion that is not yet indexed: got %+v", matches)
	}
}
