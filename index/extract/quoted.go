package extract

import (
	"strings"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
)

// QuotedOutput empties the lines of a text that are not plainly a program's: all
// but stack traces and lines that start with a time. Each line keeps its number.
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
