package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// lastLines is how many lines count as the end of a step or a text.
const lastLines = 12

// steps follows the steps of a CI run, to learn which of them failed.
type steps struct {
	// starts are the steps begun since the last one ended.
	starts []stepStart
	// marked is set once the log has shown that it marks its steps, so that "$ " is only output.
	marked bool
	// recent holds the last few lines of the windows so far.
	recent []outputLine
	// beforeCleanUp is the last step before the clean-up. If a failure is reported later, that step is the failed one.
	beforeCleanUp *failedStep
	failed        []*failedStep
}

type stepStart struct {
	line    int
	command string
	// inHeader is set while GitHub may still be echoing the step's script, which is not its output.
	inHeader bool
}

// outputLine is a line, its place among the text's clean lines, and whether a dialect recognised it.
type outputLine struct {
	logtext.Line
	at      int
	claimed bool
}

type failedStep struct {
	lineRange
	// tail holds the step's last lines.
	tail []outputLine
	// open is set while more errors of the same step may follow.
	open bool
}

func (s *steps) follow(w *window, event dialect.Event) {
	const maxFailed = 20
	line := w.offset + event.At
	switch event.Kind {
	case dialect.StepStarted:
		s.start(stepStart{line: line, inHeader: strings.HasPrefix(w.Lines[event.At].Text, "##[group]")})
		s.marked = true
	case dialect.HeaderEnded:
		if len(s.starts) > 0 && s.starts[len(s.starts)-1].inHeader {
			s.start(stepStart{line: line})
		}
	case dialect.CommandStarted:
		if !s.marked {
			s.start(stepStart{line: line, command: event.Name})
		}
	case dialect.CleanUpStarted:
		s.beforeCleanUp = cmp.Or(s.beforeCleanUp, s.step(w, event))
	case dialect.StepPassed:
		s.starts = append(s.starts[:0], stepStart{line: line})
	case dialect.StepFailed, dialect.ErrorAnnotated:
		if last := s.lastFailed(); last != nil && last.open {
			last.last = line
		} else if len(s.failed) < maxFailed {
			step := cmp.Or(s.beforeCleanUp, s.step(w, event))
			step.open = event.Kind == dialect.ErrorAnnotated
			s.failed, s.beforeCleanUp = append(s.failed, step), nil
			s.starts = append(s.starts[:0], stepStart{line: line})
		}
	default:
	}
}

func (s *steps) start(start stepStart) {
	const maxStarts = 200
	s.starts = append(s.starts[max(len(s.starts)-maxStarts, 0):], start)
	if last := s.lastFailed(); last != nil {
		last.open = false
	}
}

func (s *steps) lastFailed() *failedStep {
	if len(s.failed) == 0 {
		return nil
	}
	return s.failed[len(s.failed)-1]
}

// outputBefore returns the last few lines before line end of a window, reaching into earlier windows.
func (s *steps) outputBefore(w *window, end int) []outputLine {
	output := slices.Grow(slices.Clone(s.recent), min(end, lastLines))
	for i := max(end-lastLines, 0); i < end; i++ {
		output = append(output, outputLine{w.Lines[i], w.offset + i, w.Claimed(i)})
	}
	return output[max(len(output)-lastLines, 0):]
}

// step describes the step that an event ends. If the event names the command, the step starts at that
// command's "$ " line, since tools print such lines too.
func (s *steps) step(w *window, end dialect.Event) *failedStep {
	step := &failedStep{lineRange: lineRange{-1, w.offset + end.At}}
	if len(s.starts) > 0 {
		step.first = s.starts[len(s.starts)-1].line
	}
	for _, start := range s.starts {
		if end.Name != "" && strings.HasPrefix(start.command, end.Name) {
			step.first = start.line
		}
	}
	step.tail = slices.DeleteFunc(s.outputBefore(w, end.At), func(l outputLine) bool {
		return l.at <= step.first || lex.HasAnyPrefix(l.Text, "travis_", "section_", "##[", "[Pipeline]", "+ ", "Cleaning up")
	})
	return step
}

// guess returns the first failed step's last output, unless the step has a trace, a failed test or
// a crash, or an error among its last lines. It may return nil.
func (s *steps) guess(entries []*entry) *entry {
	explains := func(e *entry) bool {
		o, step := s.placeOf(e)
		isError := e.detail() > detailSummary || (e.detail() == detailMention && !e.Generic)
		return step == 0 && (e.detail() >= detailTrace || (isError && s.failed[0].last-o.last < lastLines))
	}
	if len(s.failed) == 0 || slices.ContainsFunc(entries, explains) {
		return nil
	}
	return s.failed[0].lastOutput()
}

// lastOutput returns a step's last lines that no reader took for a failure, or nil.
func (s *failedStep) lastOutput() *entry {
	const maxLines = 3
	output := slices.DeleteFunc(slices.Clone(s.tail), func(l outputLine) bool { return l.claimed })
	if len(output) == 0 || s.first < 0 {
		return nil
	}
	from := len(output) - 1
	for from > 0 && len(output)-from < maxLines && !output[from].Gap {
		from--
	}
	var lines []logtext.Line
	for _, l := range output[from:] {
		lines = append(lines, l.Line)
	}
	e := newEntry(dialect.FromLines(lines, 0, dialect.Mention))
	e.complete(new(signature.Signer), lineRange{output[from].at, output[len(output)-1].at})
	e.lastOutput, e.Generic = true, true // a guess must make nothing known
	return e
}

// placeOf returns the occurrence of an entry that lies in the earliest failed step, and that step's
// index. If there is none, it returns the first occurrence and -1.
func (s *steps) placeOf(e *entry) (o *occurrence, step int) {
	for step, failed := range s.failed {
		if i := slices.IndexFunc(e.occurrences, func(o occurrence) bool { return failed.holds(o.last) }); i >= 0 {
			return &e.occurrences[i], step
		}
	}
	return &e.occurrences[0], -1
}
