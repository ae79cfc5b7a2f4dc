package embedded

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"
	bleveindex "github.com/blevesearch/bleve_index_api"

	"github.com/seenit-kb/seenit/index/engine"
)

// dayTerm is in every document. Its frequency is the document's Day, which
// makes a column that is read many times faster than bleve's doc values.
const dayTerm = "day"

func facetPostings(d *engine.Document) []engine.Posting {
	postings := []engine.Posting{{Term: dayTerm, Emphasis: engine.Day(d.Created)}}
	for _, f := range d.AllFacets() {
		postings = append(postings, engine.Posting{Term: f.Term(), Emphasis: 1})
	}
	return postings
}

// columns are the facets and days of one snapshot's documents, by internal number.
type columns struct {
	all    *roaring.Bitmap
	days   []int32
	facets map[engine.Facet]*roaring.Bitmap
}

// columns reads a snapshot's columns, unless the index is as it was at the last search.
func (s *snapshot) columns(ctx context.Context) (*columns, error) {
	if c := s.cache.columns.Load(); c != nil {
		return c, nil
	}
	dictionary, err := s.reader.FieldDict(fieldFacet)
	if err != nil {
		return nil, err
	}
	defer dictionary.Close()
	c := &columns{all: roaring.New(), facets: map[engine.Facet]*roaring.Bitmap{}}
	for {
		entry, err := dictionary.Next()
		if err != nil {
			return nil, err
		}
		if entry == nil {
			s.cache.columns.Store(c)
			return c, nil
		}
		if err := c.read(ctx, s, entry.Term); err != nil {
			return nil, err
		}
	}
}

func (c *columns) read(ctx context.Context, s *snapshot, term string) error {
	facet, isFacet := engine.FacetOf(term)
	documents := c.all
	if isFacet {
		documents = roaring.New()
		c.facets[facet] = documents
	}
	return s.eachPosting(ctx, fieldFacet, term, !isFacet, func(p *bleveindex.TermFieldDoc) {
		document := int(p.ID.Value())
		documents.Add(uint32(document))
		if !isFacet {
			c.days = append(c.days, make([]int32, document+1-len(c.days))...) // postings come in order
			c.days[document] = int32(p.Freq)
		}
	})
}

// excludes returns the test for what a query's filters leave out.
func (c *columns) excludes(q engine.Query) func(hit) bool {
	allowed := c.all.Clone()
	for _, f := range q.Facets {
		if documents, ok := c.facets[f]; ok {
			allowed.And(documents)
		} else {
			allowed.Clear()
		}
	}
	first, last := q.Days()
	return func(h hit) bool {
		day := int(c.days[h.document])
		return !allowed.Contains(h.document) || day < first || day > last
	}
}

func (c *columns) count(hits []hit) map[engine.Facet]int {
	found := roaring.New()
	for _, h := range hits {
		found.Add(h.document)
	}
	counts := map[engine.Facet]int{}
	for facet, documents := range c.facets {
		if count := documents.AndCardinality(found); count > 0 {
			counts[facet] = int(count)
		}
	}
	return counts
}
