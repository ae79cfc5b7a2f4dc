package index

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func searchable(t *testing.T) *Index {
	t.Helper()
	return indexOf(t,
		store.Report{
			Key: shop("1"), Title: "Printer paper jam", Body: "It stops with ORA-00942.", Project: "till", Component: "printer",
			Versions: []string{"2.0"}, Status: "CLOSED", Resolution: "FIXED", Created: day(2020),
		},
		store.Report{Key: shop("2"), Title: "Jam on the paper roll", Body: "It stops with ORA-01555.", Project: "till", Status: "NEW", Created: day(2021)},
		store.Report{
			Key: store.Key{Tracker: "depot", ID: "DEP-7"}, Title: "Posting stops", Project: "books", Status: "NEW", Created: day(2022),
			Comments: []store.Comment{{Body: sample(t, "ledger")}},
		},
	)
}

func search(t *testing.T, ix *Index, s Search) (*Results, []string) {
	t.Helper()
	if s.Limit == 0 {
		s.Limit = 10
	}
	results, err := ix.Search(t.Context(), s)
	if err != nil {
		t.Fatalf("%+v: %v", s, err)
	}
	var found []string
	for _, r := range results.Results {
		found = append(found, r.ID)
	}
	return results, found
}

func TestSearchFinds(t *testing.T) {
	ix := searchable(t)
	storetest.Teach(t, ix.store, shop("2"), store.Lesson{Note: &store.Note{Cause: "Humidity of 93 percent.", Affected: []string{"3.0"}}})
	storetest.Must(t, ix.CatchUp(t.Context()))
	for _, c := range []struct {
		search Search
		want   string
	}{
		{Search{Text: "JAM paper"}, "1 2"},
		{Search{Text: "jam ledger"}, ""},
		{Search{Text: `"paper jam"`}, "1"},
		{Search{Text: `“paper roll” jam`}, "2"},
		{Search{Text: `"paper jam`}, "1 2"},
		{Search{Text: "ORA-00942"}, "1"},
		{Search{Text: "IllegalStateException"}, "DEP-7"},
		{Search{Text: "illegalstateexception"}, "DEP-7"},
		{Search{Text: "Segment.append"}, "DEP-7"},
		{Search{Text: "humidity"}, "2"},
		{Search{Text: "humidity 93"}, "2"},
		{Search{Text: "#2"}, "2"},
		{Search{Text: "shop/1"}, "1"},
		{Search{Text: "dep-7"}, "DEP-7"},
		{Search{Text: "*"}, ""},
		{Search{Tracker: "depot"}, "DEP-7"},
		{Search{Text: "stops", Project: "till"}, "1 2"},
		{Search{Text: "dep-7", Project: "till"}, ""},
		{Search{Component: "printer"}, "1"},
		{Search{Outcome: "open"}, "2 DEP-7"},
		{Search{Version: "2.0"}, "1"},
		{Search{Version: "3.0"}, "2"},
		{Search{Year: "2021"}, "2"},
		{Search{From: day(2021), To: day(2021)}, "2"},
		{Search{Project: "missing"}, ""},
	} {
		results, found := search(t, ix, c.search)
		if got := strings.Join(slices.Sorted(slices.Values(found)), " "); got != c.want || results.Total != len(found) {
			t.Errorf("%+v: got %q of %d, want %q", c.search, got, results.Total, c.want)
		}
	}
}

func TestSearchPagesNewestFirstAndCountsEveryPage(t *testing.T) {
	ix := searchable(t)
	for offset, want := range []string{"DEP-7 2", "2 1", "1", "", ""} {
		results, found := search(t, ix, Search{Offset: offset, Limit: 2})
		projects := []store.Tally{{Name: "till", Count: 2}, {Name: "books", Count: 1}}
		if got := strings.Join(found, " "); got != want || results.Total != 3 || !cmp.Equal(results.Counts.Project, projects) {
			t.Errorf("from %d: got %q of %d with %+v, want %q", offset, got, results.Total, results.Counts, want)
		}
	}
}

func TestSearchMarksWhatWasSought(t *testing.T) {
	results, _ := search(t, searchable(t), Search{Text: "posting sealed"})
	r := results.Results[0]
	if !slices.Contains(r.MarkedTitle, Piece{"Posting", Agrees}) || !slices.Contains(r.Snippet, Piece{"sealed", Agrees}) {
		t.Errorf("the title is %+v and the snippet %+v", r.MarkedTitle, r.Snippet)
	}
}

func TestOddSyntaxIsSearchedAsText(t *testing.T) {
	ix, random := searchable(t), rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Fields(`" " “ ” ' ( ) [ ] { } * ? ~ ^ + - : / \ # , % _ . AND OR NOT the title: jam paper 1 shop é İ 紙 🧾`), " ", " ", "\n", "\x00", "\xff")
	for range 1000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if results, found := search(t, ix, Search{Text: text.String()}); results.Total != len(found) {
			t.Errorf("%q: %d results of %d", text.String(), len(found), results.Total)
		}
	}
}

// jams returns reports that all have the same words. Every third has them as a phrase, every fifth
// has a code, and every other is fixed. Those with the phrase rank last.
func jams(count int) []store.Report {
	reports := make([]store.Report, count)
	for i := range reports {
		r := report(strconv.Itoa(i), "Jam of paper", "An error.")
		if i%3 == 0 {
			r.Title, r.Body = "Till stops", "An error: paper jam."
		}
		if i%5 == 0 {
			r.Body += " Its code is 111."
		}
		if i%2 == 0 {
			r.Status, r.Resolution = "CLOSED", "FIXED"
		}
		r.Comments = []store.Comment{{Body: strings.Repeat("The drawer opened at 12:04:55, and the receipt of order 3041 was printed.\n", 20)}}
		reports[i] = r
	}
	return reports
}

func TestSearchCountsAllThatMatch(t *testing.T) {
	t.Parallel()
	ix := indexOf(t, jams(900)...)
	for text, want := range map[string]struct{ total, fixed int }{
		`"paper jam"`: {300, 150}, "error 111": {180, 90}, `"paper jam" 111`: {60, 30},
		"111": {181, 90}, "#111": {1, 0}, "shop/110": {1, 1},
	} {
		all, _ := search(t, ix, Search{Text: text})
		fixed, _ := search(t, ix, Search{Text: text, Outcome: "fixed"})
		counted := slices.Contains(all.Counts.Outcome, store.Tally{Name: "fixed", Count: want.fixed})
		if all.Total != want.total || fixed.Total != want.fixed || counted != (want.fixed > 0) || all.Unchecked+fixed.Unchecked > 0 {
			t.Errorf("%s: got %d with %v, and %d fixed, want %+v", text, all.Total, all.Counts.Outcome, fixed.Total, want)
		}
	}
	if _, found := search(t, ix, Search{Text: "111"}); found[0] != "111" {
		t.Errorf("the report with the id is not the first of %v", found)
	}
}

func TestSearchThatRunsOutOfTimeSaysHowMuchItLeft(t *testing.T) {
	t.Parallel()
	ix := indexOf(t, jams(120)...)
	ix.searches.checkTime = -1
	if results, _ := search(t, ix, Search{Text: `"an error"`}); results.Unchecked == 0 || results.Total+results.Unchecked != 120 {
		t.Errorf("got %d, and %d unchecked", results.Total, results.Unchecked)
	}
}

func TestRepeatedSearchSeesChanges(t *testing.T) {
	t.Parallel()
	ix := searchable(t)
	want := func(total int) {
		t.Helper()
		storetest.Must(t, ix.CatchUp(t.Context()))
		if results, found := search(t, ix, Search{Text: `"paper jam"`}); results.Total != total {
			t.Errorf("got %v, want %d", found, total)
		}
	}
	want(1)
	storetest.Teach(t, ix.store, shop("2"), store.Lesson{Note: &store.Note{Cause: "A paper jam."}})
	want(2)
	storetest.Put(t, ix.store, report("1", "Printer jam of paper", "It stops with ORA-00942."))
	want(1)
}

func BenchmarkSearch(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		ix := indexOf(b, jams(count)...)
		for name, text := range map[string]string{"words": "paper jam", "phrase": `"paper jam"`, "number": "error 111"} {
			b.Run(name+"/"+strconv.Itoa(count), func(b *testing.B) {
				for b.Loop() {
					ix.searches = newSearchLimits()
					_, err := ix.Search(b.Context(), Search{Text: text, Limit: 20})
					storetest.Must(b, err)
				}
			})
		}
	}
}
