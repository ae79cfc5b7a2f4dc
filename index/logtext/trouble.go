package logtext

import "github.com/seenit-kb/seenit/index/lex"

// troubleStems start the words that failures use in any format. The slower tests
// for a failure are run only on lines that have one.
var troubleStems = []string{
	"err", "fail", "fatal", "exception", "panic", "abort", "crash", "cannot", "can't", "could", "unable", "denied", "refused",
	"timed", "timeout", "invalid", "unexpected", "undefined", "missing", "mismatch", "not found", "no such", "no space", "killed",
	"fault", "warning", "out of memory", "exit", "unreachable", "corrupt", "deadlock", "forbidden", "unauthorized", "exceeded",
	"does not exist", "not permitted", "core dump", "assert", "expired", "too ", "dropping",
	"terminated", "gateway", "unavailable", "rejected", "no route", "read-only file", "reset by peer", "already in use", "resource busy",
}

// SoundsLikeTrouble reports whether the start of a text holds a word that failures use.
func (c *Cleaner) SoundsLikeTrouble(text string) bool {
	const maxLength = 2000
	text = lex.Head(text, maxLength)
	for at := c.trouble.Index(text, 0); at >= 0; at = c.trouble.Index(text, at+1) {
		if startsWord(text, at) {
			return true
		}
	}
	return false
}

// startsWord also accepts a part of a name, such as the "Error" of "KeyError" or "IOError".
func startsWord(text string, at int) bool {
	if at == 0 || !lex.IsLetter(text[at-1]) {
		return true
	}
	return lex.IsUpper(text[at]) && (lex.IsLower(text[at-1]) || lex.HasAnyPrefix(text[at:], "Er", "Ex"))
}
