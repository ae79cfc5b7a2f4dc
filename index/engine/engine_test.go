package engine_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/engine/embedded"
	"github.com/seenit-kb/seenit/index/engine/opensearch"
	"github.com/seenit-kb/seenit/index/engine/searchtest"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// onEach runs a test on each engine that there is, filled with documents.
func onEach(t *testing.T, documents []engine.Document, test func(*testing.T, engine.Engine)) {
	run := func(t *testing.T, e engine.Engine, err error) {
		storetest.Must(t, err)
		defer e.Close()
		storetest.Must(t, e.Begin(t.Context()))
		builds, err := e.Builds(t.Context())
		storetest.Must(t, err)
		storetest.Must(t, e.Apply(t.Context(), builds.Live, &engine.Batch{Documents: documents, Checkpoint: "7/x"}))
		test(t, e)
	}
	t.Run("embedded", func(t *testing.T) {
		e, err := embedded.Open(t.TempDir(), 1)
		run(t, e, err)
	})
	t.Run("opensearch", func(t *testing.T) {
		e, err := opensearch.Open(t.Context(), *searchtest.Required(t), "shop", 1)
		run(t, e, err)
	})
}

// vocabulary has terms that an analyzer or a query parser might take apart.
var vocabulary = []string{
	"till", "voucher", "operator|", "a|3", "two words", "tab\there", "#7", `q"\*`, "日本", "line\u2028end", "\xff", "\xfe", "x:y", "AND",
	strings.Repeat("long", 100) + "a", strings.Repeat("long", 100) + "b",
}

var newYear = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

func randomDocuments(random *rand.Rand, count int) []engine.Document {
	documents := make([]engine.Document, count)
	for i := range documents {
		d := &documents[i]
		*d = engine.Document{Num: store.Num(i + 1), Tracker: []string{"shop", "a=b c"}[i%2], Project: []string{"", "till", "Till"}[i%3]}
		if i%5 != 0 {
			d.Created = newYear.AddDate(0, 0, i-count/2)
		}
		for _, k := range random.Perm(len(vocabulary))[:1+random.IntN(8)] {
			d.Terms = append(d.Terms, engine.Posting{Term: vocabulary[k], Emphasis: 1 + random.IntN(6)})
		}
	}
	return documents
}

func emphasis(d *engine.Document, term string) int {
	if i := slices.IndexFunc(d.Terms, func(p engine.Posting) bool { return p.Term == term }); i >= 0 {
		return d.Terms[i].Emphasis
	}
	return 0
}

func scoreOf(d *engine.Document, terms []engine.Term) (score float64) {
	for _, term := range terms {
		score += term.Weight * math.Sqrt(float64(emphasis(d, term.Text))) / math.Pow(float64(len(d.Terms)), 0.25)
	}
	return score
}

func where(documents []engine.Document, keep func(*engine.Document) bool) []engine.Document {
	return slices.DeleteFunc(slices.Clone(documents), func(d engine.Document) bool { return !keep(&d) })
}

func TestSurveyCountsEachTerm(t *testing.T) {
	t.Parallel()
	documents := randomDocuments(rand.New(rand.NewPCG(1, 1)), 200)
	onEach(t, documents, func(t *testing.T, e engine.Engine) {
		s, err := e.Snapshot(t.Context(), store.Filter{Tracker: "shop"}, newYear)
		storetest.Must(t, err)
		defer s.Close()
		terms := append([]string{"absent", "two", "a"}, vocabulary...)
		survey, err := s.Survey(t.Context(), terms)
		storetest.Must(t, err)
		if survey.Size != len(documents) || survey.Position != 7 {
			t.Errorf("got %d documents at %d", survey.Size, survey.Position)
		}
		for _, term := range terms {
			if want := len(where(documents, func(d *engine.Document) bool { return emphasis(d, term) > 0 })); survey.Frequencies[term] != want {
				t.Errorf("%q is in %d documents, want %d", term, survey.Frequencies[term], want)
			}
		}
	})
}

func TestSearchGivesTheBestByItsFormula(t *testing.T) {
	t.Parallel()
	documents := randomDocuments(rand.New(rand.NewPCG(2, 2)), 300)
	onEach(t, documents, func(t *testing.T, e engine.Engine) {
		random := rand.New(rand.NewPCG(3, 3))
		for round := range 24 {
			filter := []store.Filter{{}, {Tracker: "a=b c"}, {Project: "till"}, {Before: newYear.AddDate(0, 0, 51)}}[round%4]
			search := engine.Search{Limit: 10}
			for _, k := range random.Perm(len(vocabulary))[:1+round%5] {
				search.Terms = append(search.Terms, engine.Term{Text: vocabulary[k], Weight: 1 + random.Float64()})
			}
			// Scores are compared, since the engines round differently where two are equal.
			scores := func(among []engine.Document, limit int) (all []float64) {
				for i := range among {
					all = append(all, scoreOf(&among[i], search.Terms))
				}
				slices.SortFunc(all, func(a, b float64) int { return cmp.Compare(b, a) })
				return all[:min(limit, len(all))]
			}
			allowed := where(documents, func(d *engine.Document) bool {
				return scoreOf(d, search.Terms) > 0 && filter.Allows(&store.Brief{Key: store.Key{Tracker: d.Tracker}, Project: d.Project, Created: d.Created})
			})
			want := slices.Concat(scores(allowed, 10), scores(where(allowed, func(d *engine.Document) bool { return !d.Created.Before(newYear) }), 5))

			s, err := e.Snapshot(t.Context(), filter, newYear)
			storetest.Must(t, err)
			nums, err := s.Search(t.Context(), []engine.Search{search, {Limit: 10}})
			storetest.Must(t, cmp.Or(err, s.Close()))
			if !slices.EqualFunc(nums, want, func(num store.Num, score float64) bool {
				return math.Abs(scoreOf(&documents[num-1], search.Terms)-score) < 1e-4
			}) {
				t.Errorf("%v with %+v gave %v, want scores of %v", search, filter, nums, want)
			}
		}
	})
}

func TestSearchKeepsToTheSecondOfCreation(t *testing.T) {
	t.Parallel()
	// The embedded engine divides time at multiples of this.
	const period = 1 << 21
	var documents []engine.Document
	for i, second := range []int64{-period - 1, -period, -1, 1, 800*period - 1, 800 * period, 800*period + 1, 1 << 35} {
		documents = append(documents, engine.Document{Num: store.Num(i + 1), Created: time.Unix(second, 0), Terms: []engine.Posting{{Term: "till", Emphasis: 1}}})
	}
	onEach(t, documents, func(t *testing.T, e engine.Engine) {
		for i, since := range documents {
			for j, before := range documents {
				s, err := e.Snapshot(t.Context(), store.Filter{Before: before.Created}, since.Created)
				storetest.Must(t, err)
				nums, err := s.Search(t.Context(), []engine.Search{{Terms: []engine.Term{{Text: "till", Weight: 1}}, Limit: 100}})
				storetest.Must(t, cmp.Or(err, s.Close()))
				if want := j + max(j-i, 0); len(nums) != want {
					t.Errorf("since %v and before %v: got %v, want %d with the recent ones twice", since.Created, before.Created, nums, want)
				}
			}
		}
	})
}

func TestFindFiltersChecksAndCounts(t *testing.T) {
	t.Parallel()
	documents := randomDocuments(rand.New(rand.NewPCG(4, 4)), 120)
	has := func(d *engine.Document, term string) bool { return emphasis(d, term) > 0 }
	even := func(_ context.Context, nums []store.Num) (map[store.Num]bool, error) {
		passed := map[store.Num]bool{}
		for _, num := range nums {
			passed[num] = num%2 == 0
		}
		return passed, nil
	}
	onEach(t, documents, func(t *testing.T, e engine.Engine) {
		for i, c := range []struct {
			query engine.Query
			keep  func(*engine.Document) bool
			first store.Num
		}{
			{engine.Query{}, func(*engine.Document) bool { return true }, 120},
			{engine.Query{Words: [][]string{{"till", "a|3"}, {"two words"}}, Pinned: []store.Num{9}},
				func(d *engine.Document) bool {
					return d.Num == 9 || (has(d, "till") || has(d, "a|3")) && has(d, "two words")
				}, 9},
			{engine.Query{Pinned: []store.Num{3, 999}, OnlyPinned: true}, func(d *engine.Document) bool { return d.Num == 3 }, 3},
			{engine.Query{OnlyPinned: true}, func(*engine.Document) bool { return false }, 0},
			{engine.Query{Facets: []engine.Facet{{Kind: engine.ByTracker, Value: "a=b c"}, {Kind: engine.ByProject, Value: "till"}}},
				func(d *engine.Document) bool { return d.Tracker == "a=b c" && d.Project == "till" }, 0},
			{engine.Query{To: newYear.AddDate(0, 0, 1)}, func(d *engine.Document) bool { return !d.Created.IsZero() && !d.Created.After(newYear) }, 60},
			{engine.Query{From: newYear.AddDate(0, 0, 1)}, func(d *engine.Document) bool { return d.Created.After(newYear) }, 120},
			{engine.Query{Check: even, MaxChecked: 500, Pinned: []store.Num{5}}, func(d *engine.Document) bool { return d.Num%2 == 0 || d.Num == 5 }, 5},
		} {
			t.Run(fmt.Sprint(i), func(t *testing.T) { wantFound(t, e, c.query, where(documents, c.keep), c.first) })
		}
		// Of the four newest, which are dated, two are even.
		found, err := e.Find(t.Context(), engine.Query{Check: even, MaxChecked: 4, Limit: 50})
		if err != nil || found.Total != 2 || found.Unchecked != 116 || !slices.Equal(found.Nums, []store.Num{120, 118}) {
			t.Errorf("checking only four gave %+v, %v", found, err)
		}
		inAHurry := func(ctx context.Context, nums []store.Num) (map[store.Num]bool, error) { return even(ctx, nums[:4]) }
		found, err = e.Find(t.Context(), engine.Query{Check: inAHurry, MaxChecked: 50, Limit: 50})
		if err != nil || found.Total != 2 || found.Unchecked != 116 {
			t.Errorf("reading only four gave %+v, %v", found, err)
		}
	})
}

// wantFound pages through a search, and past its end. first is 0 if any may come first.
func wantFound(t *testing.T, e engine.Engine, q engine.Query, documents []engine.Document, first store.Num) {
	var want []store.Num
	counts := map[engine.Facet]int{}
	for _, d := range documents {
		want = append(want, d.Num)
		for _, f := range d.AllFacets() {
			counts[f]++
		}
	}
	var got []store.Num
	for q.Limit = 50; q.Offset <= len(documents)+50; q.Offset += 50 {
		found, err := e.Find(t.Context(), q)
		storetest.Must(t, err)
		got = append(got, found.Nums...)
		if found.Total != len(want) || found.Unchecked != 0 || !maps.Equal(found.Counts, counts) {
			t.Fatalf("got %+v, want %d and %v", found, len(want), counts)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), want) || (first != 0 && got[0] != first) {
		t.Errorf("got %v, want %v with %d first", got, want, first)
	}
}

func TestListsLongerThanOneReply(t *testing.T) {
	t.Parallel()
	documents := make([]engine.Document, 10_020)
	for i := range documents {
		documents[i] = engine.Document{Num: store.Num(i + 1), Tracker: "shop", Created: newYear.AddDate(0, 0, i)}
	}
	onEach(t, documents, func(t *testing.T, e engine.Engine) {
		found, err := e.Find(t.Context(), engine.Query{Offset: 10_018, Limit: 5})
		storetest.Must(t, err)
		nums, err := e.Verify(t.Context())
		if err != nil || len(nums) != len(documents) || !slices.Equal(found.Nums, []store.Num{2, 1}) {
			t.Errorf("the last page is %v; %d are listed, with %v", found.Nums, len(nums), err)
		}
	})
}

func TestTheLiveIndexIsSearchedUntilTheNextIsPublished(t *testing.T) {
	t.Parallel()
	onEach(t, []engine.Document{{Num: 1, Tracker: "shop"}}, func(t *testing.T, e engine.Engine) {
		ctx := t.Context()
		want := func(num store.Num) {
			t.Helper()
			found, err := e.Find(ctx, engine.Query{Limit: 5})
			if err != nil || !slices.Equal(found.Nums, []store.Num{num}) {
				t.Fatalf("got %+v, %v, want only %d", found, err, num)
			}
		}
		var builds engine.Builds
		for _, num := range []store.Num{2, 3} { // the second takes the place of the first
			storetest.Must(t, e.Begin(ctx))
			var err error
			builds, err = e.Builds(ctx)
			storetest.Must(t, err)
			storetest.Must(t, e.Apply(ctx, builds.Next, &engine.Batch{Documents: []engine.Document{{Num: num, Tracker: "shop"}}, Checkpoint: "9/y"}))
			storetest.Must(t, e.Tidy(ctx))
			want(1)
		}
		storetest.Must(t, e.Publish(ctx, builds.Next))
		want(3)
		storetest.Must(t, e.Drop(ctx))
		if _, err := e.Find(ctx, engine.Query{Limit: 5}); !errors.Is(err, engine.ErrUnavailable) {
			t.Errorf("without an index: got %v", err)
		}
	})
}
