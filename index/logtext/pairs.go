package logtext

import "encoding/binary"

// pairFilter is a Bloom filter of the pairs of neighbouring bytes in a text. Dialects look for hundreds
// of literals in each line, and the filter rules out nearly all of them without a search.
// A set bit stands for the pairs that are absent, so the zero value rules out nothing.
type pairFilter [4]uint64

func pairHash(first, second byte) uint8 { return first*37 + second }

func newPairFilter(text string) (f pairFilter) {
	// Setting bytes and packing them is quicker than setting bits, each of which must wait for the last.
	var present [256]byte
	for i := 1; i < len(text); i++ {
		present[pairHash(text[i-1], text[i])] = 1
	}
	for i := range f {
		b := present[64*i:][:64]
		f[i] = ^(eightBytes(b) | eightBytes(b[8:])<<1 | eightBytes(b[16:])<<2 | eightBytes(b[24:])<<3 |
			eightBytes(b[32:])<<4 | eightBytes(b[40:])<<5 | eightBytes(b[48:])<<6 | eightBytes(b[56:])<<7)
	}
	return f
}

func eightBytes(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// rulesOut reports whether the text cannot contain a literal.
func (f *pairFilter) rulesOut(literal string) bool {
	for i := 1; i < len(literal); i++ {
		if h := pairHash(literal[i-1], literal[i]); f[h/64]&(1<<(h%8*8+h/8%8)) != 0 {
			return true
		}
	}
	return false
}

// Gate is [Line.MayContain] worked out in advance, for a rule that is tried on many lines. The zero value passes every line.
type Gate struct{ needed [4]uint64 }

// NewGate returns a Gate that passes every line that contains a literal and, if there are any, one of the alternatives.
func NewGate(literal string, alternatives ...string) Gate {
	var absentFromSome pairFilter
	if len(alternatives) == 0 {
		alternatives = []string{""}
	}
	for _, alternative := range alternatives {
		for i, absent := range newPairFilter(alternative) {
			absentFromSome[i] |= absent
		}
	}
	var g Gate
	for i, absent := range newPairFilter(literal) {
		g.needed[i] = ^absent | ^absentFromSome[i]
	}
	return g
}

// Passes reports whether the line may contain what the gate was made of.
func (g *Gate) Passes(l *Line) bool {
	return g.needed[0]&l.pairs[0]|g.needed[1]&l.pairs[1]|g.needed[2]&l.pairs[2]|g.needed[3]&l.pairs[3] == 0
}
