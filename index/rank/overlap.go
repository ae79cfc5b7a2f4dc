package rank

import "math"

// typicalRarity stands in for the rarity of a report's terms that are not in the
// paste. Looking each up would cost far more than all the rest of ranking.
const typicalRarity = 4

// A place is a part of a report whose terms can be compared on their own.
type place int

const (
	everywhere  place = iota
	description       // with the title
	titleAlone
	placeCount
)

// places returns how many places, in the order of their constants, contain a term with this use.
func (u Use) places() place {
	switch {
	case u&inTitle != 0:
		return placeCount
	case u&inDescription != 0:
		return titleAlone
	}
	return description
}

// overlap is what a vector and a report have in common.
type overlap struct {
	vector *vector
	// dot and squares make a cosine for each place.
	dot, squares [placeCount]float64
	// weight adds up the vector's terms that the report has.
	weight float64
	// titleTerms counts those in its title, and titleRarity adds them up.
	titleTerms  int
	titleRarity float64
}

// overlap walks a vector's terms and a report's side by side: both are sorted by hash.
func (v *vector) overlap(p *Profile) overlap {
	o := overlap{vector: v, squares: p.squares}
	at := 0
	for i := range v.terms {
		t := &v.terms[i]
		for at < len(p.terms) && p.terms[at] < t.hash {
			at++
		}
		if at == len(p.terms) || p.terms[at] != t.hash {
			continue
		}
		use := p.uses[at]
		emphasis := damp(use.count())
		for where := range use.places() {
			o.dot[where] += t.Weight * t.rarity * emphasis
			o.squares[where] += square(t.rarity*emphasis) - square(typicalRarity*emphasis)
		}
		o.weight += t.Weight
		if use&inTitle != 0 {
			o.titleTerms, o.titleRarity = o.titleTerms+1, o.titleRarity+t.rarity
		}
	}
	return o
}

// similarity is the root of the cosine: most cosines are small, and the
// differences between small ones matter most.
func (o overlap) similarity(where place) float64 {
	if o.dot[where] <= 0 || o.squares[where] <= 0 {
		return 0
	}
	return math.Sqrt(o.dot[where] / math.Sqrt(o.vector.squares*o.squares[where]))
}

// covered returns the share of the vector's weight that the report has. The
// constant keeps one common word from being a full match.
func (o overlap) covered() float64 { return o.weight / (o.vector.sum + typicalRarity) }
