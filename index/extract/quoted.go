package extract

import (
	"strings"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
)

// QuotedOutput keeps only the lines of a text that are clearly program output: stack traces, and lines
// that start with a time. The other lines are emptied, so that line numbers do not change.
func QuotedOutput(text string) string {
	lines := strings.Split(text, "\n")
	kept := make([]string, len(lines))
	for cleaned := range cleaner.Windows(logtext.Section{Text: text, Number: 1}) {
		w := dialect.Read(cleaner, cleaned)
		for i := range w.Lines {
			if l := &w.Lines[i]; l.Timed || w.TraceAt(i) != nil {
				copy(kept[l.Number-1:l.LastNumber], lines[l.Number-1:])
			}
		}
	}
	return strings.Join(kept, "\n")
}
