package outcome

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// isHex accepts only lower case, as commit ids are written.
func isHex(c byte) bool { return lex.IsDigit(c) || 'a' <= c && c <= 'f' }

func isNumber(s string) bool { return lex.All(s, lex.IsDigit) }

// leading returns the longest prefix of s whose bytes are all in class.
func leading(s string, class func(byte) bool) string { return s[:lex.Span(s, class)] }

// lower lowers only ASCII letters, so an offset means the same before and after.
func lower(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for i := range len(s) {
		c := s[i]
		if lex.IsUpper(c) {
			c += 'a' - 'A'
		}
		b.WriteByte(c)
	}
	return b.String()
}
