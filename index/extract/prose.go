package extract

import (
	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/lex"
)

// proseCounter counts the bytes in lines that people wrote and in lines that programs printed.
type proseCounter struct {
	written, printed, count int
	// hasComplaint is set once a sentence describes a problem.
	hasComplaint bool
}

func (c *proseCounter) add(w *dialect.Window) {
	const enough = 1 << 16
	for i := 0; i < len(w.Lines) && c.written+c.printed < enough; i++ {
		c.count++
		if l := &w.Lines[i]; !w.Claimed(i) && dialect.IsSentence(l) {
			c.written += len(l.Text)
			c.hasComplaint = c.hasComplaint || l.Trouble || dialect.IsComplaint(lex.Head(l.Text, 400))
		} else {
			c.printed += len(l.Text)
		}
	}
}

// isProse reports whether a person wrote the text. Programs print sentences too, so a text of several
// lines must also describe a problem. A single line may be just keywords.
func (c *proseCounter) isProse() bool {
	return c.written > c.printed && (c.hasComplaint || c.count == 1)
}
