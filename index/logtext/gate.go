package logtext

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// gateTable tells, in one pass over a line, whether it may hold one of some literals.
type gateTable [1 << 15]bool

func newGateTable(literals ...string) *gateTable {
	var t gateTable
	for _, literal := range literals {
		at := max(strings.IndexFunc(literal[:len(literal)-2], func(r rune) bool { return r != ' ' && !lex.IsLower(byte(r)) }), 0)
		t[gateKey(literal[at], literal[at+1], literal[at+2])] = true
	}
	return &t
}

func gateKey(a, b, c byte) int { return (int(a)<<8 ^ int(b)<<4 ^ int(c)*31) & (len(gateTable{}) - 1) }

func (t *gateTable) scan(text string) bool {
	for i := 0; i+2 < len(text); i++ {
		if t[gateKey(text[i], text[i+1], text[i+2])] {
			return true
		}
	}
	return false
}
