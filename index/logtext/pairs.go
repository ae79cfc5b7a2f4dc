package logtext

// pairFilter is a Bloom filter of the pairs of neighbouring bytes in a text. Dialects look for hundreds
// of literals in each line, and the filter rules out nearly all of them without a search.
// A set bit stands for the pairs that are absent, so the zero value rules out nothing.
type pairFilter [4]uint64

func pairHash(first, second byte) uint8 { return first*37 + second }

func newPairFilter(text string) pairFilter {
	var present pairFilter
	for i := 1; i < len(text); i++ {
		h := pairHash(text[i-1], text[i])
		present[h/64] |= 1 << (h % 64)
	}
	return pairFilter{^present[0], ^present[1], ^present[2], ^present[3]}
}

// rulesOut reports whether the text cannot contain a literal.
func (f *pairFilter) rulesOut(literal string) bool {
	for i := 1; i < len(literal); i++ {
		if h := pairHash(literal[i-1], literal[i]); f[h/64]&(1<<(h%64)) != 0 {
			return true
		}
	}
	return false
}
