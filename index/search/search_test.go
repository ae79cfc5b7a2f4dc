package search

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func searchable(t *testing.T) *index.Index {
	t.Helper()
	return indextest.Of(t,
		store.Report{
			Key: indextest.Shop("1"), Title: "Printer paper jam", Body: "It stops with ORA-00942.", Project: "till", Component: "printer",
			Versions: []string{"2.0"}, Status: "CLOSED", Resolution: "FIXED", Created: indextest.Day(2020),
		},
		store.Report{Key: indextest.Shop("2"), Title: "Jam on the paper roll", Body: "It stops with ORA-01555.", Project: "till", Status: "NEW", Created: indextest.Day(2021)},
		store.Report{
			Key: store.Key{Tracker: "depot", ID: "DEP-7"}, Title: "Posting stops", Project: "books", Status: "NEW", Created: indextest.Day(2022),
			Comments: []store.Comment{{Body: indextest.Sample(t, "ledger")}},
		},
	)
}

func search(t *testing.T, searcher *Searcher, s Query) (*Results, []string) {
	t.Helper()
	if s.Limit == 0 {
		s.Limit = 10
	}
	results, err := searcher.Search(t.Context(), s)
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
	t.Parallel()
	ix := searchable(t)
	searcher := New(ix)
	storetest.Teach(t, ix.Store, indextest.Shop("2"), store.Annotation{Note: &store.Note{Cause: "Humidity of 93 percent.", Affected: []string{"3.0"}}})
	storetest.Must(t, ix.Follower.CatchUp(t.Context()))
	for _, c := range []struct {
		search Query
		want   string
	}{
		{Query{Text: "JAM paper"}, "1 2"},
		{Query{Text: "jam ledger"}, ""},
		{Query{Text: `"paper jam"`}, "1"},
		{Query{Text: `“paper roll” jam`}, "2"},
		{Query{Text: `"paper jam`}, "1 2"},
		{Query{Text: "ORA-00942"}, "1"},
		{Query{Text: "IllegalStateException"}, "DEP-7"},
		{Query{Text: "illegalstateexception"}, "DEP-7"},
		{Query{Text: "Segment.append"}, "DEP-7"},
		{Query{Text: "humidity"}, "2"},
		{Query{Text: "humidity 93"}, "2"},
		{Query{Text: "#2"}, "2"},
		{Query{Text: "shop/1"}, "1"},
		{Query{Text: "dep-7"}, "DEP-7"},
		{Query{Text: "*"}, ""},
		{Query{Tracker: "depot"}, "DEP-7"},
		{Query{Text: "stops", Project: "till"}, "1 2"},
		{Query{Text: "dep-7", Project: "till"}, ""},
		{Query{Component: "printer"}, "1"},
		{Query{Outcome: "open"}, "2 DEP-7"},
		{Query{Version: "2.0"}, "1"},
		{Query{Version: "3.0"}, "2"},
		{Query{Year: "2021"}, "2"},
		{Query{From: indextest.Day(2021), To: indextest.Day(2021)}, "2"},
		{Query{Project: "missing"}, ""},
	} {
		results, found := search(t, searcher, c.search)
		if got := strings.Join(slices.Sorted(slices.Values(found)), " "); got != c.want || results.Total != len(found) {
			t.Errorf("%+v: got %q of %d, want %q", c.search, got, results.Total, c.want)
		}
	}
}

func TestSearchPagesNewestFirstAndCountsEveryPage(t *testing.T) {
	t.Parallel()
	searcher := New(searchable(t))
	for offset, want := range []string{"DEP-7 2", "2 1", "1", "", ""} {
		results, found := search(t, searcher, Query{Offset: offset, Limit: 2})
		projects := []store.Tally{{Name: "till", Count: 2}, {Name: "books", Count: 1}}
		if got := strings.Join(found, " "); got != want || results.Total != 3 || !cmp.Equal(results.Counts.Project, projects) {
			t.Errorf("from %d: got %q of %d with %+v, want %q", offset, got, results.Total, results.Counts, want)
		}
	}
}

func TestSearchMarksTheSearchedWords(t *testing.T) {
	t.Parallel()
	results, _ := search(t, New(searchable(t)), Query{Text: "posting sealed"})
	r := results.Results[0]
	if !slices.Contains(r.MarkedTitle, answer.Piece{Text: "Posting", Mark: answer.Agrees}) || !slices.Contains(r.Snippet, answer.Piece{Text: "sealed", Mark: answer.Agrees}) {
		t.Errorf("the title is %+v and the snippet %+v", r.MarkedTitle, r.Snippet)
	}
}

func TestOddSyntaxIsSearchedAsText(t *testing.T) {
	t.Parallel()
	searcher, random := New(searchable(t)), rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Fields(`" " “ ” ' ( ) [ ] { } * ? ~ ^ + - : / \ # , % _ . AND OR NOT the title: jam paper 1 shop é İ 紙 🧾`), " ", " ", "\n", "\x00", "\xff")
	for range 1000 {
		var text strings.Builder
		for range 1 + random.IntN(8) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if results, found := search(t, searcher, Query{Text: text.String()}); results.Total != len(found) {
			t.Errorf("%q: %d results of %d", text.String(), len(found), results.Total)
		}
	}
}

func TestSearchCountsAllThatMatch(t *testing.T) {
	t.Parallel()
	searcher := New(indextest.Of(t, indextest.Jams(900)...))
	for text, want := range map[string]struct{ total, fixed int }{
		`"paper jam"`: {300, 150}, "error 111": {180, 90}, `"paper jam" 111`: {60, 30},
		"111": {181, 90}, "#111": {1, 0}, "shop/110": {1, 1},
	} {
		all, _ := search(t, searcher, Query{Text: text})
		fixed, _ := search(t, searcher, Query{Text: text, Outcome: "fixed"})
		counted := slices.Contains(all.Counts.Outcome, store.Tally{Name: "fixed", Count: want.fixed})
		if all.Total != want.total || fixed.Total != want.fixed || counted != (want.fixed > 0) || all.Unchecked+fixed.Unchecked > 0 {
			t.Errorf("%s: got %d with %v, and %d fixed, want %+v", text, all.Total, all.Counts.Outcome, fixed.Total, want)
		}
	}
	if _, found := search(t, searcher, Query{Text: "111"}); found[0] != "111" {
		t.Errorf("the report with the id is not the first of %v", found)
	}
}

func TestSearchThatRunsOutOfTimeSaysHowMuchItLeft(t *testing.T) {
	t.Parallel()
	ix := indextest.Of(t, indextest.Jams(120)...)
	searcher := New(ix)
	searcher.checkTime = -1
	if results, _ := search(t, searcher, Query{Text: `"an error"`}); results.Unchecked == 0 || results.Total+results.Unchecked != 120 {
		t.Errorf("got %d, and %d unchecked", results.Total, results.Unchecked)
	}
}

func TestRepeatedSearchSeesChanges(t *testing.T) {
	t.Parallel()
	ix := searchable(t)
	searcher := New(ix)
	want := func(total int) {
		t.Helper()
		storetest.Must(t, ix.Follower.CatchUp(t.Context()))
		if results, found := search(t, searcher, Query{Text: `"paper jam"`}); results.Total != total {
			t.Errorf("got %v, want %d", found, total)
		}
	}
	want(1)
	storetest.Teach(t, ix.Store, indextest.Shop("2"), store.Annotation{Note: &store.Note{Cause: "A paper jam."}})
	want(2)
	storetest.Put(t, ix.Store, indextest.Report("1", "Printer jam of paper", "It stops with ORA-00942."))
	want(1)
}

func BenchmarkSearch(b *testing.B) {
	for _, count := range []int{2_000, 20_000} {
		searcher := New(indextest.Of(b, indextest.Jams(count)...))
		for name, text := range map[string]string{"words": "paper jam", "phrase": `"paper jam"`, "number": "error 111"} {
			b.Run(name+"/"+strconv.Itoa(count), func(b *testing.B) {
				for b.Loop() {
					searcher.recent = recentSearches{}
					_, err := searcher.Search(b.Context(), Query{Text: text, Limit: 20})
					storetest.Must(b, err)
				}
			})
		}
	}
}
