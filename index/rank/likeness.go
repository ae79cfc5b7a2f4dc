package rank

import (
	"math"
	"time"

	"github.com/seenit-kb/seenit/index/signature"
)

// IsSpecific reports whether a report's i-th failure is specific: sharing it makes another report a likely
// duplicate. A bare line in a comment is not, since most are a CI bot's vote on a patch.
func IsSpecific(failures []signature.Failure, i int) bool {
	f := &failures[i]
	return !isIncidental(failures, i) && !f.Generic && (f.Part == 0 || !isBareLine(f))
}

// Topic returns a number that is the same for titles with the same terms, or 0 for one with few.
func (p *Profile) Topic() int64 {
	const fewTerms = 3
	title := p.termsIn(inTitle)
	if len(title) < fewTerms {
		return 0
	}
	var topic uint64
	for _, term := range title {
		topic = topic*1099511628211 + uint64(term)
	}
	return int64(topic >> 1)
}

// Likeness estimates how likely two reports are to be duplicates, from 0 to 1. Unlike a paste's
// score it uses no term frequencies, so it can be computed while indexing.
func Likeness(a, b *Profile, apart time.Duration) float64 {
	var sameFailure float64
	for i := range a.failures {
		for j := range b.failures {
			if x := &a.failures[i]; x.signature == b.failures[j].signature {
				// A long trace is rarely shared by chance, nor is the first failure of both reports.
				sameFailure = max(sameFailure, 0.5+0.3*min(float64(len(x.frames))/5, 1)+0.2*indicator(i+j == 0))
			}
		}
	}
	closeness := max(1-math.Log1p(apart.Abs().Hours()/24)/math.Log1p(3650), 0)
	return 0.35*sameFailure + 0.2*dice(a.termsIn(inTitle), b.termsIn(inTitle)) +
		0.3*dice(a.termsIn(inDescription), b.termsIn(inDescription)) + 0.15*closeness
}

func (p *Profile) termsIn(where Use) []hash {
	var found []hash
	for i, use := range p.uses {
		if use&where != 0 {
			found = append(found, p.terms[i])
		}
	}
	return found
}

// Has reports whether the report has a term.
func (p *Profile) Has(term string) bool { return p.use(hashOf(term)) != 0 }
