package logtext

import (
	"iter"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Section is a run of whole lines of a text. Number is that of the first, from 1.
type Section struct {
	Text   string
	Number int
}

// Sections cuts a long text into sections that can be read independently.
func (c *Cleaner) Sections(text string) iter.Seq[Section] {
	const size = 512 << 10
	return func(yield func(Section) bool) {
		for number := 1; text != ""; {
			end := len(text)
			if end > 2*size {
				end = size + c.quietOffset(text[size:])
			}
			if !yield(Section{text[:end], number}) {
				return
			}
			text, number = text[end:], number+strings.Count(text[:end], "\n")
		}
	}
}

// quietOffset returns the offset of an early line that is unlikely to be inside a failure, because the
// many lines before it show no sign of one.
func (c *Cleaner) quietOffset(text string) int {
	const quietLines, maxSearch = 30, 128 << 10
	at, quiet := 0, -1 // the first line is not whole
	for s := range strings.Lines(text) {
		if quiet == quietLines || at > maxSearch {
			break
		}
		at, quiet = at+len(s), quiet+1
		if c.SoundsLikeTrouble(s) || lex.ContainsAny(s, c.inFailure...) {
			quiet = 0
		}
	}
	return at
}
