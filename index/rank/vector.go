package rank

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/seenit-kb/seenit/index/terms"
)

// Term is a term of a paste, weighted by its rarity and its place.
type Term struct {
	Text   string
	Weight float64

	hash   hash
	rarity float64
	// reports is how many have the term.
	reports int
}

// vector is a set of weighted terms.
type vector struct {
	terms []Term
	// sum and squares add up the weights.
	sum, squares float64
}

// newVector sorts its terms by hash.
func newVector(counts terms.Counts, stats *Statistics, emphasis func(int) float64) vector {
	var v vector
	for _, term := range slices.Sorted(maps.Keys(counts)) { // a fixed order keeps the floating-point sums reproducible
		v.add(term, stats, emphasis(counts[term]))
	}
	slices.SortStableFunc(v.terms, func(a, b Term) int { return cmp.Compare(a.hash, b.hash) })
	return v
}

func (v *vector) add(term string, stats *Statistics, emphasis float64) {
	t := Term{Text: term, hash: hashOf(term), rarity: stats.rarity(term)}
	t.Weight, t.reports = emphasis*t.rarity, stats.Frequency[term]
	v.terms = append(v.terms, t)
	v.sum += t.Weight
	v.squares += t.Weight * t.Weight
}

// damp keeps a term that a log repeats from drowning the others.
func damp(count int) float64 { return dampened[min(count, len(dampened)-1)] }

var dampened = func() (table [maxCount + 1]float64) {
	for count := 1; count < len(table); count++ {
		table[count] = 1 + math.Log(float64(count))/2
	}
	return table
}()
