package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/seenit-kb/seenit/index/terms"
)

// term is a term of a paste.
type term struct {
	text string
	hash hash
	// reports is how many have the term.
	reports int
	rarity  float64
	// distinction is its rarity among all reports, times that among the candidates. It is 0 if no candidate has it.
	distinction float64
}

// vector is a weighted selection of a paste's terms.
type vector struct {
	entries []entry
	// rarity, squares and distinction add up the terms' rarities, squared weights and distinctions.
	rarity, squares, distinction float64
}

type entry struct {
	*term
	// index is the term's place among the paste's.
	index int
	// weight is its emphasis in the paste, times its rarity.
	emphasis, weight float64
}

func (v *vector) weigh() {
	v.rarity, v.squares = 0, 0
	for i := range v.entries {
		e := &v.entries[i]
		e.weight = e.emphasis * e.rarity
		v.rarity += e.rarity
		v.squares += e.weight * e.weight
	}
}

func (v *vector) addUpDistinction() {
	v.distinction = 0
	for _, e := range v.entries {
		v.distinction += e.distinction
	}
}

// vectorBuilder makes vectors that share one list of terms, so that each term is looked up once in a report.
type vectorBuilder struct {
	vectors []*vector
	indexOf map[string]int
	terms   []term
}

func (b *vectorBuilder) add(v *vector, counts terms.Counts, emphasis func(int) float64) {
	if b.indexOf == nil {
		b.indexOf = map[string]int{}
	}
	v.entries = make([]entry, 0, len(counts))
	for text, count := range counts {
		index, ok := b.indexOf[text]
		if !ok {
			index = len(b.terms)
			b.indexOf[text], b.terms = index, append(b.terms, term{text: text, hash: hashOf(text)})
		}
		v.entries = append(v.entries, entry{index: index, emphasis: emphasis(count)})
	}
	b.vectors = append(b.vectors, v)
}

// build returns the terms, sorted by hash. It sorts the vectors likewise, which keeps their sums reproducible.
func (b *vectorBuilder) build() []term {
	sorted := slices.Clone(b.terms)
	slices.SortFunc(sorted, func(x, y term) int { return cmp.Or(cmp.Compare(x.hash, y.hash), cmp.Compare(x.text, y.text)) })
	movedTo := make([]int, len(sorted))
	for i := range sorted {
		movedTo[b.indexOf[sorted[i].text]] = i
	}
	for _, v := range b.vectors {
		for i := range v.entries {
			e := &v.entries[i]
			e.index = movedTo[e.index]
			e.term = &sorted[e.index]
		}
		slices.SortFunc(v.entries, func(x, y entry) int { return x.index - y.index })
	}
	return sorted
}

// damp keeps a term that a log repeats from drowning the others.
func damp(count int) float64 { return dampened[min(count, len(dampened)-1)] }

var dampened = func() (table [maxCount + 1]float64) {
	for count := 1; count < len(table); count++ {
		table[count] = 1 + math.Log(float64(count))/2
	}
	return table
}()
