package signature

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var httpReasons = []string{
	" Bad ", " Unauthorized", " Forbidden", " Not ", " Conflict", " Internal", " Service", " Gateway", " Too Many",
	" Client Error", " Server Error",
}

var (
	httpStatuses = lex.NewWordSet(`200 201 202 204 206 301 302 303 304 307 308 400 401 402 403 404 405 406 408 409 410 412 413
		415 422 423 424 428 429 500 501 502 503 504`)
	units = lex.NewWordSet("ms millis milliseconds s seconds bytes characters rows items elements entries records results times px")
)

// isStatus reports whether a number could be an HTTP status: it is one of the usual ones, and no unit follows.
func isStatus(digits, after string) bool {
	next := strings.TrimPrefix(after, " ")
	return httpStatuses.Has(digits) && !units.Has(next[:lex.Span(next, lex.IsLetter)])
}

// ChecksStatus recognises an assertion about an HTTP status. It speaks of a status or a
// response, or else compares a status of success with one of another class.
func ChecksStatus(message string) bool {
	var hasSuccess, hasOther bool
	for at := 0; at < len(message); at++ {
		n := lex.Span(message[at:], func(c byte) bool { return lex.IsAlnum(c) || c == '.' })
		if number := strings.TrimSuffix(message[at:at+n], "."); len(number) == 3 && isStatus(number, message[at+n:]) {
			hasSuccess, hasOther = hasSuccess || number[0] == '2', hasOther || number[0] != '2'
		}
		at += n
	}
	if !hasSuccess && !hasOther {
		return false
	}
	lower := strings.ToLower(message)
	return lex.ContainsAny(lower, "expect", "assert", "want", "got ", "equal", "should", "!=", "==", " not in ") &&
		((hasSuccess && hasOther) || lex.ContainsAny(lower, "status", "response", "http "))
}
