package rank

import "math"

// typicalRarity stands in for the rarity of a report's terms that are not in the
// paste. Looking each up would cost far more than all the rest of ranking, and ranks no better.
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

// reportTerms is a report's profile, and how it uses each of a paste's terms.
type reportTerms struct {
	*Profile
	shared []Use
}

// lookUp walks the terms of a paste and of a report side by side: both are sorted by hash.
func lookUp(terms []term, p *Profile, shared []Use) reportTerms {
	at := 0
	for i := range terms {
		wanted := terms[i].hash
		for at < len(p.terms) && p.terms[at] < wanted {
			at++
		}
		if at < len(p.terms) && p.terms[at] == wanted {
			shared[i] = p.uses[at]
		}
	}
	return reportTerms{p, shared}
}

// overlap is what a vector and a report have in common.
type overlap struct {
	vector *vector
	// dot and squares make a cosine for each place. rarity and distinction add up the terms that are there.
	dot, squares, rarity, distinction [placeCount]float64
	titleTerms                        int
	rarest                            float64
	// mostDistinctive is in descending order.
	mostDistinctive [3]float64
}

func (v *vector) overlap(r *reportTerms) overlap {
	o := overlap{vector: v, squares: r.squares}
	for _, e := range v.entries {
		use := r.shared[e.index]
		if use == 0 {
			continue
		}
		emphasis := damp(use.count())
		for where := range use.places() {
			o.dot[where] += e.weight * e.rarity * emphasis
			o.squares[where] += square(e.rarity*emphasis) - square(typicalRarity*emphasis)
			o.rarity[where] += e.rarity
			o.distinction[where] += e.distinction
		}
		if use&inTitle != 0 {
			o.titleTerms++
		}
		o.rarest = max(o.rarest, e.rarity)
		for i, d := 0, e.distinction; i < len(o.mostDistinctive); i++ {
			if d > o.mostDistinctive[i] {
				o.mostDistinctive[i], d = d, o.mostDistinctive[i]
			}
		}
	}
	return o
}

// similarity is the root of the cosine: most cosines are small, and the
// differences between small ones matter most.
func (o *overlap) similarity(where place) float64 {
	if o.dot[where] <= 0 || o.squares[where] <= 0 {
		return 0
	}
	return math.Sqrt(o.dot[where] / math.Sqrt(o.vector.squares*o.squares[where]))
}

// covered returns the share of the vector that the report has in a place. The
// constant keeps one common word from being a full match.
func (o *overlap) covered(where place) float64 {
	return o.rarity[where] / (o.vector.rarity + typicalRarity)
}

// inTitle grows with the rarity of the vector's terms that are in the report's title. It is about 1 for three rare ones.
func (o *overlap) inTitle() float64 {
	if o.titleTerms == 0 {
		return 0
	}
	return math.Log1p(o.rarity[titleAlone]) / 3
}
