package extract

import (
	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/lex"
)

// census weighs the lines that people write against those that programs do.
type census struct {
	written, printed, count int
	// complains is set once a sentence says that something is amiss.
	complains bool
}

func (c *census) add(w *dialect.Window) {
	const enough = 1 << 16
	for i := 0; i < len(w.Lines) && c.written+c.printed < enough; i++ {
		c.count++
		if l := &w.Lines[i]; !w.Claimed(i) && dialect.IsSentence(l) {
			c.written += len(l.Text)
			c.complains = c.complains || l.Trouble || dialect.IsComplaint(lex.Head(l.Text, 400))
		} else {
			c.printed += len(l.Text)
		}
	}
}

// prose allows one line to be mere keywords. Programs write sentences too, so a
// longer text must complain of something.
func (c *census) prose() bool { return c.written > c.printed && (c.complains || c.count == 1) }
