package dialect

import (
	"cmp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// Window is a run of clean lines, and what the dialects found in them.
type Window struct {
	Lines []logtext.Line
	// Findings are in the order in which they were read.
	Findings []*Finding
	Headings []Heading

	// owners has, for each line, the finding that it belongs to, or ignored, or nil.
	owners  []*Finding
	cleaner *logtext.Cleaner
	// reading is the dialect whose reader is running.
	reading *dialect
	// explained holds the names of the failed tests whose reports were read. testResults fills it.
	explained map[string]bool
	// nextListed is the number of the next failed test in a runner's list, or 0 before any list.
	nextListed int
}

// ignored owns the lines that look like a failure and are none.
var ignored = new(Finding)

// Claimed reports whether a dialect recognised line i, as a failure or not.
func (w *Window) Claimed(i int) bool { return w.owners[i] != nil }

// Owner returns the finding that line i belongs to, or nil.
func (w *Window) Owner(i int) *Finding {
	if w.owners[i] == ignored {
		return nil
	}
	return w.owners[i]
}

// TraceAt returns the stack trace that line i belongs to, or nil.
func (w *Window) TraceAt(i int) *Finding {
	if i < len(w.owners) && w.owners[i] != nil && len(w.owners[i].Frames) > 0 {
		return w.owners[i]
	}
	return nil
}

// free reports whether line i exists and no dialect has claimed it.
func (w *Window) free(i int) bool { return i >= 0 && i < len(w.owners) && w.owners[i] == nil }

// text returns line i, or "" if it is not free.
func (w *Window) text(i int) string {
	if !w.free(i) {
		return ""
	}
	return w.Lines[i].Text
}

// contains reports whether line i is free and contains a literal.
func (w *Window) contains(i int, literal string) bool {
	return w.free(i) && w.Lines[i].Contains(literal)
}

// claim gives lines [first, end) to a finding, and returns end.
func (w *Window) claim(f *Finding, first, end int) int {
	for i := first; i < end; i++ {
		w.owners[i] = f
	}
	return end
}

// emit records a finding that spans lines [first, end) and is stated on line at.
// It returns end.
func (w *Window) emit(f *Finding, first, at, end int) int {
	f.Index, f.Dialect = len(w.Findings), cmp.Or(f.Dialect, w.reading.name)
	f.place(w.Lines[first:end], &w.Lines[at])
	w.Findings = append(w.Findings, f)
	return w.claim(f, first, end)
}

// extend adds lines [first, end) to a finding that has been recorded, and returns end.
func (w *Window) extend(f *Finding, first, end int) int {
	for i := first; i < end; i++ {
		f.Span.Include(w.Lines[i].Number, w.Lines[i].LastNumber)
	}
	return w.claim(f, first, end)
}

// emitHeading records lines [first, end) as the heading of a trace, and returns end.
func (w *Window) emitHeading(h Heading, first, end int) int {
	h.Lines = w.Lines[first:end]
	w.Headings = append(w.Headings, h)
	return w.claim(h.Trace, first, end)
}

// indentedAfter returns the index after the lines that hang below line i.
func (w *Window) indentedAfter(i int) int {
	const maxHanging = 40
	end := i + 1
	for ; w.free(end) && end-i <= maxHanging; end++ {
		if l := &w.Lines[end]; l.Indent <= w.Lines[i].Indent || l.Gap || (l.Level != logtext.LevelNone && l.Level != w.Lines[i].Level) {
			break
		}
	}
	return end
}

// join returns lines [first, end) as one line.
func (w *Window) join(first, end int) string {
	var b strings.Builder
	for i := first; i < end && b.Len() < signature.MaxMessage; i++ {
		b.WriteString(lex.Clip(w.Lines[i].Text, signature.MaxMessage))
		b.WriteByte(' ')
	}
	return strings.TrimSpace(b.String())
}
