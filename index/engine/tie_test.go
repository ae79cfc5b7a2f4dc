package engine_test

import (
	"slices"
	"testing"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

func TestFindBreaksTiesByTheReportsNumber(t *testing.T) {
	t.Parallel()
	var documents []engine.Document
	for i := range 40 {
		documents = append(documents, engine.Document{Num: store.Num(i*7%40 + 1), Tracker: "shop", Terms: []engine.Posting{{Term: "till", Emphasis: 1}}})
	}
	onEach(t, documents, func(t *testing.T, e engine.Engine) {
		for _, words := range [][][]string{nil, {{"till"}}} {
			found, err := e.Find(t.Context(), engine.Query{Words: words, Offset: 3, Limit: 4})
			if err != nil || !slices.Equal(found.Nums, []store.Num{37, 36, 35, 34}) {
				t.Errorf("words %v: got %+v, %v", words, found, err)
			}
		}
	})
}
