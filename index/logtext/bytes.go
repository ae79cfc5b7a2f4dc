package logtext

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// bytesLiteral unquotes a line that Python printed as bytes, such as b'  File "cart.py", line 4'.
// The line keeps its indentation.
func bytesLiteral(text string) (string, bool) {
	literal := lex.SkipSpace(text)
	indent := text[:len(text)-len(literal)]
	if !lex.HasAnyPrefix(literal, `b'`, `b"`) {
		return "", false
	}
	inner, closed := strings.CutSuffix(strings.TrimSpace(literal[len(`b'`):]), literal[1:2])
	if !closed {
		return "", false
	}
	return indent + strings.TrimSuffix(Unescape(inner), "\n"), true
}
