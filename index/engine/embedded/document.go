package embedded

import (
	"slices"
	"strconv"

	"github.com/blevesearch/bleve/v2/document"
	bleveindex "github.com/blevesearch/bleve_index_api"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

const (
	fieldText    = "text"
	fieldCreated = "created"
	fieldFacet   = "facet"
)

func documentID(num store.Num) string { return strconv.FormatInt(int64(num), 10) }

func documentOf(d *engine.Document) *document.Document {
	doc := document.NewDocument(documentID(d.Num))
	doc.AddField(newTermField(fieldText, d.Terms...))
	doc.AddField(newTermField(fieldFacet, facetPostings(d)...))
	if !d.Created.IsZero() {
		doc.AddField(newTermField(fieldCreated, createdPosting(d.Created)))
	}
	return doc
}

// termField is a field whose terms are already known, so that bleve need not
// analyse text. It is indexed without being stored.
type termField struct {
	*document.TextField
	frequencies bleveindex.TokenFrequencies
}

func newTermField(name string, postings ...engine.Posting) termField {
	frequencies := make(bleveindex.TokenFrequencies, len(postings))
	// A segment is built from the map's keys and never reads a token's own Term, so terms with the same emphasis share a token.
	var tokens []*bleveindex.TokenFreq
	for _, p := range postings {
		i := slices.IndexFunc(tokens, func(t *bleveindex.TokenFreq) bool { return t.Frequency() == p.Emphasis })
		if i < 0 {
			i, tokens = len(tokens), append(tokens, new(bleveindex.TokenFreq))
			tokens[i].SetFrequency(p.Emphasis)
		}
		frequencies[p.Term] = tokens[i]
	}
	return termField{document.NewTextFieldWithIndexingOptions(name, nil, nil, bleveindex.IndexField), frequencies}
}

func (termField) Analyze() {}

func (f termField) AnalyzedLength() int { return len(f.frequencies) }

func (f termField) AnalyzedTokenFrequencies() bleveindex.TokenFrequencies { return f.frequencies }
