package logtext

import (
	"iter"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// section is a stretch of whole lines of a text, and the number of the first.
type Section struct {
	Text   string
	Number int
}

// Sections cuts a long text into stretches that can be read apart.
func (c *Cleaner) Sections(text string) iter.Seq[Section] {
	const size = 512 << 10
	return func(yield func(Section) bool) {
		for number := 1; text != ""; {
			end := len(text)
			if end > 2*size {
				end = size + c.pauseIn(text[size:])
			}
			if !yield(Section{text[:end], number}) {
				return
			}
			text, number = text[end:], number+strings.Count(text[:end], "\n")
		}
	}
}

// pauseIn returns the offset of an early line before which no failure is under
// way: one that follows a long run of lines with no sign of any.
func (c *Cleaner) pauseIn(text string) int {
	const quietLines, patience = 30, 128 << 10
	at, quiet := 0, -1 // the first line is not whole
	for s := range strings.Lines(text) {
		if quiet == quietLines || at > patience {
			break
		}
		at, quiet = at+len(s), quiet+1
		if c.SoundsLikeTrouble(s) || lex.ContainsAny(s, c.inFailure...) {
			quiet = 0
		}
	}
	return at
}
