package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

// findException reads the first exception named in text. Where its message is
// just another exception, as wrappers make it, that one is returned instead.
func findException(text string) (kind, message string, ok bool) {
	text = lex.Head(text, 4*signature.MaxMessage)
	if !lex.ContainsAny(text, "Exception", "Error", "Throwable", "Failure", "Fault", "Errno::") {
		return "", "", false
	}
	for at := 0; at < len(text) && !ok; at++ {
		if at == 0 || !lex.IsNameByte(text[at-1]) {
			kind, message, ok = lex.ExceptionAtStart(text[at:])
			// In mid-sentence, "Error" and "Exception" are only words.
			ok = ok && (at == 0 || (kind != "Error" && kind != "Exception") || strings.HasPrefix(text[at:], "java."))
		}
	}
	for ok {
		innerKind, innerMessage, wrapped := lex.ExceptionAtStart(message)
		if !wrapped {
			break
		}
		kind, message = innerKind, innerMessage
	}
	if message == "null" {
		message = ""
	}
	return kind, message, ok
}
