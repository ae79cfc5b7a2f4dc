// Package signature finds the distinct failures in a text and gives each a
// stable signature. It undoes what transport did to the text, reads each dialect
// of failure, and masks what varies between runs. It does no I/O.
package signature

import (
	"cmp"
	"context"
	"strings"
)

// Reading is what a text turned out to hold.
type Reading struct {
	// Failures come likeliest cause first.
	Failures []Failure
	// Omitted counts the less likely failures that did not fit in Failures.
	Omitted int
	// Noise holds the harmless failures, which are not among Failures.
	Noise []Failure
	// Prose is set when a person wrote the text, rather than a program.
	Prose bool
	// Context holds the lines outside the failures, without their prefixes. From a
	// longer text it leaves out routine logging, and from a long log all but the
	// lines that lead up to a failure.
	Context string
}

// Extract reads a paste, or the texts of one report. Its time and memory grow in
// proportion to the text. Whatever the text, it should fail only when ctx ends.
func Extract(ctx context.Context, texts ...string) (Reading, error) {
	return ExtractBut(ctx, nil, texts...)
}

// ExtractBut is Extract, but sets the failures with a harmless signature apart, with their echoes.
func ExtractBut(ctx context.Context, harmless func(signature string) bool, texts ...string) (Reading, error) {
	var (
		found  tally
		voices census
		around surroundings
	)
	for part, text := range texts {
		var run steps
		for w := range scanned(ctx, text) {
			if err := cmp.Or(w.err, ctx.Err()); err != nil {
				return Reading{}, err
			}
			for _, f := range w.found {
				f.Part = part
				found.add(f)
			}
			voices.add(w.lines)
			around.add(w.lines)
			run.add(w.lines)
		}
		run.settle(&found, part)
	}
	reading := found.distinct(harmless)
	reading.Prose, reading.Context = voices.prose(), around.text(len(reading.Failures) > 0)
	return reading, ctx.Err()
}

// window is a run of cleaned lines in which the dialects look for failures.
type window struct {
	lines []line
	found []*Failure
	// err is set instead when the lines could not be read.
	err error
}

// A dialect looks for a failure at line i. It claims the lines that it reads
// and returns the index after them, or returns i when the line is not its own.
type dialect func(w *window, i int) (next int)

// scan reads the failures that span many lines first, so that a line that
// belongs to one is never taken for a failure of its own. The fallback gets what is left.
func (w *window) scan() {
	w.pass(readAnsible, readPython, readPytest, readAtFrames, readGoPanic, readRuby, readRust,
		readKernel, readNative, readConditions)
	w.pass(readCommit)
	w.pass(readTestFailure, readHeatEvent, readKubernetesLine, readDiagnostic, readPackageError)
	w.pass(readErrorLine)
}

func (w *window) pass(dialects ...dialect) {
	for i := 0; i < len(w.lines); {
		next := i + 1
		for _, read := range dialects {
			if w.lines[i].claimed {
				break
			}
			if end := read(w, i); end > i {
				next = end
				break
			}
		}
		i = next
	}
}

// free reports whether line i exists and belongs to no failure yet.
func (w *window) free(i int) bool {
	return i >= 0 && i < len(w.lines) && !w.lines[i].claimed
}

// text returns line i, or "" if it is not free.
func (w *window) text(i int) string {
	if !w.free(i) {
		return ""
	}
	return w.lines[i].text
}

// claim gives lines [first, end) to f, which is nil for lines that look like a
// failure and are none. It returns end.
func (w *window) claim(f *Failure, first, end int) int {
	for i := first; i < end; i++ {
		w.lines[i].claimed, w.lines[i].owner = true, f
	}
	return end
}

// emit records a failure that spans lines [first, end) and is stated on line at.
// It returns end.
func (w *window) emit(f *Failure, first, at, end int) int {
	f.Span = Span{Line: w.lines[at].number, FirstLine: w.lines[first].number, LastLine: w.lines[end-1].lastNumber}
	f.Excerpt = excerpt(w.lines[first:end])
	if f.Context == "" {
		f.Context = w.lines[first].logger
	}
	if len(f.Frames) > 0 && f.weight != weightTest {
		f.Aside = loggedAsRoutine(w.lines[first:end])
	}
	w.found = append(w.found, f)
	return w.claim(f, first, end)
}

// loggedAsRoutine reports whether the program gave most of these lines a level, and none a serious one.
func loggedAsRoutine(lines []line) bool {
	routine := 0
	for i := range lines {
		if lines[i].level > levelRoutine {
			return false
		}
		if lines[i].level == levelRoutine {
			routine++
		}
	}
	return 3*routine > len(lines)
}

// introduce makes lines [first, end) the opening of a failure read earlier, as
// a log record or a test's name is to the trace below it. It returns end.
func (w *window) introduce(f *Failure, first, end int) int {
	f.Aside = f.Aside && w.lines[first].level <= levelRoutine
	f.FirstLine = min(f.FirstLine, w.lines[first].number)
	f.Excerpt = excerpt(w.lines[first:end]) + f.Excerpt
	return w.claim(f, first, end)
}

// traceAt returns the stack trace that line i belongs to, if any.
func (w *window) traceAt(i int) *Failure {
	if i < len(w.lines) && w.lines[i].owner != nil && len(w.lines[i].owner.Frames) > 0 {
		return w.lines[i].owner
	}
	return nil
}

// indentedAfter returns the index after the lines that hang below line i.
func (w *window) indentedAfter(i int) int {
	const maxHanging = 40
	end := i + 1
	for ; w.free(end) && end-i <= maxHanging; end++ {
		if l := &w.lines[end]; l.indent <= w.lines[i].indent || l.gap || (l.level != levelNone && l.level != w.lines[i].level) {
			break
		}
	}
	return end
}

// join returns lines [first, end) as one line.
func (w *window) join(first, end int) string {
	var b strings.Builder
	for i := first; i < end && b.Len() < maxMessage; i++ {
		b.WriteString(clip(w.lines[i].text, maxMessage))
		b.WriteByte(' ')
	}
	return strings.TrimSpace(b.String())
}
