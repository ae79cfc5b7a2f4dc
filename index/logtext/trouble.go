package logtext

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// troubleStems start or end the words that failures use. One pass over a line
// for them decides whether any slower test is worth running.
var troubleStems = []string{
	"err", "fail", "fatal", "exception", "panic", "abort", "crash", "cannot", "can't", "could", "unable", "denied", "refused",
	"timed", "timeout", "invalid", "unexpected", "undefined", "missing", "mismatch", "not found", "no such", "no space", "killed",
	"fault", "warning", "out of memory", "exit", "unreachable", "corrupt", "deadlock", "forbidden", "unauthorized", "exceeded",
	"does not exist", "not permitted", "core dump", "assert", "expired", "too ", "dropping",
	"terminated", "gateway", "unavailable", "rejected",
}

func trigram(a, b, c byte) int { return int(a&31)<<10 | int(b&31)<<5 | int(c&31) }

// SoundsLikeTrouble reports whether the start of a text holds a word that failures use.
func (c *Cleaner) SoundsLikeTrouble(text string) bool {
	text = lex.Head(text, 2000)
	for i := 0; i+2 < len(text); i++ {
		if !c.stemStarts[trigram(text[i], text[i+1], text[i+2])] || !lex.IsLetter(text[i]) {
			continue
		}
		if i > 0 && lex.IsLetter(text[i-1]) && (lex.IsLower(text[i]) || lex.IsUpper(text[i-1]) && !lex.HasAnyPrefix(text[i:], "Er", "Ex")) {
			continue // inside a word
		}
		for _, stem := range c.stems {
			if stem[0] == text[i]|0x20 && strings.EqualFold(text[i:min(i+len(stem), len(text))], stem) {
				return true
			}
		}
	}
	return false
}
