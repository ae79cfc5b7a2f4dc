package extract

import (
	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// window is a run of lines in which the dialects have looked for failures.
type window struct {
	*dialect.Window
	// entries has an entry for each finding, in order.
	entries []*entry
	events  []dialect.Event
	// offset is how many of the text's clean lines come before. scanText sets it.
	offset int
	// err is set instead when the lines could not be read.
	err error
}

func readWindow(lines []logtext.Line, signer *signature.Signer) *window {
	w := &window{Window: dialect.Read(cleaner, lines), events: dialect.Events(lines)}
	w.entries = make([]*entry, len(w.Findings))
	for i, f := range w.Findings {
		w.entries[i] = newEntry(f)
	}
	for _, h := range w.Headings {
		w.entries[h.Trace.Index].addHeading(h)
	}
	owned, seen := make([]lineRange, len(w.entries)), make([]bool, len(w.entries))
	for i := range lines {
		f := w.Owner(i)
		if f == nil {
			continue
		}
		if !seen[f.Index] {
			owned[f.Index].first, seen[f.Index] = i, true
			w.entries[f.Index].level = lines[i].Level
		}
		owned[f.Index].last = i
	}
	for i, e := range w.entries {
		e.complete(signer, owned[i])
	}
	return w
}

// lastHanging returns the index of the last line that hangs below line i, or i.
func (w *window) lastHanging(i int) int {
	last := i
	for last+1 < len(w.Lines) && w.Lines[last+1].Indent > w.Lines[i].Indent {
		last++
	}
	return last
}

// linesAfterEvent returns the lines between an event and the next.
func (w *window) linesAfterEvent(i int) []logtext.Line {
	if i+1 == len(w.events) {
		return nil
	}
	return w.Lines[w.events[i].At+1 : w.events[i+1].At]
}
