package native_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/seeds/native"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestHistoriesAndStubsTravelWithAnExport(t *testing.T) {
	t.Parallel()
	from := storetest.Open(t, t.TempDir())
	bug, stub, hints := store.Key{Tracker: "shop", ID: "1"}, store.Key{Tracker: "shop", ID: "2"}, store.HintsReport()
	storetest.Put(t, from, store.Report{Key: bug, Title: "Till is jammed"}, store.Report{Key: stub, Title: "Bug 2", Stub: true}, hints)
	example := store.Example{Signature: "a", Template: "jam <n>", Excerpt: "ERROR jam 7", Extractor: 3}
	storetest.Teach(t, from, bug, store.Annotation{Note: &store.Note{Cause: "A *coin*.", FixedIn: []string{"4.10"}, Flake: true}})
	storetest.Teach(t, from, bug, store.Annotation{Link: &store.Link{Original: stub, Duplicate: true}})
	storetest.Teach(t, from, stub, store.Annotation{Correction: &store.Correction{Example: example, Same: true}})
	storetest.Teach(t, from, hints.Key, store.Annotation{Hint: &store.Hint{Kind: store.Noise, Examples: []store.Example{example}}})
	rule := storetest.Teach(t, from, bug, store.Annotation{Rule: &store.Rule{ID: "r", All: []store.Pattern{{Text: `jam \d+`, Regexp: true}}}})
	_, err := from.Undo(t.Context(), bug, rule.ID, "reviewer")
	storetest.Must(t, err)
	var export strings.Builder
	storetest.Must(t, native.Write(&export, from.Reports(t.Context())))

	to := storetest.Open(t, t.TempDir())
	for _, unchanged := range []int{0, 3} {
		im, err := seeds.New(t.Context(), to, seeds.Options{}, []seeds.Input{seeds.Stream("export", strings.NewReader(export.String()))})
		storetest.Must(t, err)
		storetest.Must(t, im.Run(t.Context()))
		got := storetest.All(t, to)
		if diff := cmp.Diff(storetest.All(t, from), got); diff != "" {
			t.Fatal(diff)
		}
		if status := im.Status(); status.Unchanged != unchanged || len(got[1].History) != 4 {
			t.Errorf("%d were unchanged, want %d; the bug's history is %+v", status.Unchanged, unchanged, got[1].History)
		}
	}
}
