package extract

import (
	"strings"
	"unicode"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/lex"
)

// fewLines is the most lines of which someone is taken to have chosen each.
const fewLines = 200

// toneCounter tells who wrote a text, and whether it sounds healthy.
type toneCounter struct {
	// written and printed count the bytes in lines that people wrote and in lines that programs printed.
	written, printed int
	// hasComplaint is set once a sentence describes a problem.
	hasComplaint bool
	// lines counts all lines. Of the first fewLines, calm counts those that show that all is well, and neutral the commands and the heads of tables.
	lines, calm, neutral int
	// hasDoubt is set once a line warns, or speaks of trouble in passing.
	hasDoubt bool
}

func (c *toneCounter) add(w *dialect.Window) {
	const enough = 1 << 16
	for i := 0; i < len(w.Lines) && c.written+c.printed < enough; i++ {
		l := &w.Lines[i]
		c.lines++
		if !w.Claimed(i) && dialect.IsSentence(l) {
			c.written += len(l.Text)
			c.hasComplaint = c.hasComplaint || l.Trouble || dialect.IsComplaint(lex.Head(l.Text, 400))
		} else {
			c.printed += len(l.Text)
		}
		if c.lines > fewLines {
			continue
		}
		c.hasDoubt = c.hasDoubt || (!w.Claimed(i) && dialect.IsDoubtful(l))
		if lex.HasAnyPrefix(l.Text, "$ ", "+ ") || isTableHead(l.Text) {
			c.neutral++
		} else if w.Claimed(i) || dialect.IsCalm(l) {
			c.calm++
		}
	}
}

// isProse reports whether a person wrote the text. Programs print sentences too, so a text of several
// lines must also describe a problem. A single line may be just keywords.
func (c *toneCounter) isProse() bool {
	return c.written > c.printed && (c.hasComplaint || c.lines == 1)
}

// isUnclear reports whether a text is short, and has a doubtful line or is no more than half calm.
func (c *toneCounter) isUnclear() bool {
	return c.lines > 0 && c.lines <= fewLines && (c.hasDoubt || 2*c.calm <= c.lines-c.neutral)
}

func isTableHead(text string) bool {
	return strings.Count(text, "  ") > 1 && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLower(r) || unicode.IsDigit(r) })
}
