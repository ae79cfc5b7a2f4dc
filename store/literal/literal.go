// Package literal finds many literals in a text in one pass, ignoring ASCII case.
//
// It hashes the three bytes at each position and tests the fourth, so most
// positions cost one table look-up. On logs that is faster than an Aho-Corasick
// automaton, in which each look-up must wait for the one before.
package literal

import (
	"encoding/binary"
	"iter"
	"math"
)

// MinLength is the least length of a literal, in bytes.
const MinLength = 3

const hashBits = 14

// Set is a list of literals, each known by its index. It is safe for concurrent use.
type Set struct {
	literals []string
	// followers has, for each hash, a bit for each byte that follows it in some literal.
	followers [1 << hashBits]uint32
	// groups lists the literals that start with the same hash, and groupOf indexes it by hash.
	groups  [][]member
	groupOf [1 << hashBits]uint16
}

// member is a literal in a group. Comparing its first eight bytes at once rules out most others.
type member struct {
	start, mask uint64
	index       int
}

func newMember(index int, literal string) member {
	const anyCase = 0xdfdfdfdfdfdfdfdf
	mask := uint64(anyCase) >> (8 * max(8-len(literal), 0))
	return member{firstEight(literal) & mask, mask, index}
}

func firstEight(s string) uint64 {
	var padded [8]byte
	if len(s) >= len(padded) {
		return binary.LittleEndian.Uint64([]byte(s[:8]))
	}
	copy(padded[:], s)
	return binary.LittleEndian.Uint64(padded[:])
}

// NewSet indexes literals. It panics if one is shorter than MinLength.
func NewSet(literals []string) *Set {
	s := &Set{literals: literals, groups: [][]member{nil}}
	for i, literal := range literals {
		h := hash(uint32(firstEight(literal)))
		if len(literal) == MinLength {
			s.followers[h] = math.MaxUint32
		} else {
			s.followers[h] |= 1 << (literal[MinLength] % 32)
		}
		if s.groupOf[h] == 0 {
			s.groupOf[h] = uint16(len(s.groups))
			s.groups = append(s.groups, nil)
		}
		s.groups[s.groupOf[h]] = append(s.groups[s.groupOf[h]], newMember(i, literal))
	}
	return s
}

// hash ignores the highest byte of four, and the bit that tells the cases apart.
func hash(bytes uint32) uint32 {
	const goldenRatio = 0x9e3779b1
	return bytes & 0xdfdfdf * goldenRatio >> (32 - hashBits)
}

// Next returns the first offset at or after from where a literal may start, or
// len(text). At tells whether one does.
func (s *Set) Next(text string, from int) int {
	followers := &s.followers
	mayStart := func(s string) bool {
		return followers[hash(binary.LittleEndian.Uint32([]byte(s[:4])))]&(1<<(s[3]%32)) != 0
	}
	rest := text[min(from, len(text)):]
	for len(rest) >= 8 && !mayStart(rest) && !mayStart(rest[1:]) && !mayStart(rest[2:]) && !mayStart(rest[3:]) {
		rest = rest[4:] // in steps of four, which is quicker
	}
	for ; len(rest) >= 4; rest = rest[1:] {
		if mayStart(rest) {
			return len(text) - len(rest)
		}
	}
	if last := len(text) - MinLength; last >= from && followers[hash(uint32(firstEight(text[last:])))] == math.MaxUint32 {
		return last
	}
	return len(text)
}

// At yields the literals that start at an offset given by Next, in the order of the list.
func (s *Set) At(text string, at int) iter.Seq[int] {
	return func(yield func(int) bool) {
		start := firstEight(text[at:])
		for _, m := range s.groups[s.groupOf[hash(uint32(start))]] {
			if start&m.mask == m.start && HasPrefixFold(text[at:], s.literals[m.index]) && !yield(m.index) {
				return
			}
		}
	}
}

// Index returns the first offset at or after from where a literal starts, or -1.
func (s *Set) Index(text string, from int) int {
	for at := s.Next(text, from); at < len(text); at = s.Next(text, at+1) {
		for range s.At(text, at) {
			return at
		}
	}
	return -1
}

// HasPrefixFold is strings.HasPrefix, ignoring ASCII case.
func HasPrefixFold(s, prefix string) bool {
	if len(s) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if lower := s[i] | 0x20; s[i] != prefix[i] && (lower != prefix[i]|0x20 || lower < 'a' || lower > 'z') {
			return false
		}
	}
	return true
}
