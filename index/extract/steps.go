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

// A CI log says which step failed. The run survived the errors in the other steps, however serious
// they look.

var (
	// stepStarts begin a step in GitHub, Azure, Jenkins, Buildkite and CircleCI.
	// Travis and GitLab show only the command, after "$ ".
	stepStarts = []string{"##[group]Run ", "##[section]Starting", "[Pipeline] sh", "~~~ ", "#!/bin/"}
	// cleanUps begin what GitLab and Jenkins run after a failure, and before they report it.
	cleanUps = []string{"Running after_script", "Running after script", "[Pipeline] { (Declarative: Post Actions)", "Post stage"}
)

// steps follows the steps of one text, up to the first that failed. Later failures are likely to be
// its consequences.
type steps struct {
	// starts are the steps begun since the last one ended.
	starts []logtext.Line
	// marked is set once the log has shown that it marks its steps, so that "$ " is only output.
	marked bool
	// recent holds the last few lines of output.
	recent []outputLine
	// beforeCleanUp is the last step before the clean-up. If a failure is reported later, that step is the
	// failed one.
	beforeCleanUp, failed *failedStep
}

// outputLine is a line, and whether a dialect recognised it.
type outputLine struct {
	logtext.Line
	claimed bool
}

type failedStep struct {
	first, last int
	// lastOutput holds the step's last lines, which are used if no dialect finds an error in it.
	lastOutput *dialect.Finding
	// open is set while more errors of the same step may follow.
	open bool
}

func (s *steps) add(w *dialect.Window) {
	for i := 0; i < len(w.Lines) && (s.failed == nil || s.failed.open); i++ {
		s.follow(w, i)
	}
	s.recent = s.outputBefore(w, len(w.Lines))
}

func (s *steps) follow(w *dialect.Window, i int) {
	const maxStarts = 200
	l := &w.Lines[i]
	text := lex.Head(l.Text, 600)
	marks := lex.HasAnyPrefix(text, stepStarts...)
	switch {
	case s.failed != nil:
		s.failed.open = !marks
		if l.Annotated {
			s.failed.last = l.Number
		}
	case marks || (text == "##[endgroup]" && s.inHeader()) || (!s.marked && strings.HasPrefix(text, "$ ")):
		s.starts, s.marked = append(s.starts[max(len(s.starts)-maxStarts, 0):], *l), s.marked || marks
	case lex.HasAnyPrefix(text, cleanUps...) && s.beforeCleanUp == nil:
		s.beforeCleanUp = s.step("", l.Number, s.outputBefore(w, i))
	case l.Annotated:
		s.failed = s.step("", l.Number, s.outputBefore(w, i))
		s.failed.open = true
	case !l.Trouble || !lex.ContainsAny(text, "xited with", "exit code", "Job failed", "build as failure"):
	case strings.HasSuffix(text, `" exited with 0.`):
		s.starts = append(s.starts[:0], *l)
	default:
		if command, ok := dialect.EndsFailedStep(text); ok {
			s.failed = cmp.Or(s.beforeCleanUp, s.step(command, l.Number, s.outputBefore(w, i)))
		}
	}
}

// inHeader reports whether GitHub is still echoing a step's script, which is not its output.
func (s *steps) inHeader() bool {
	return len(s.starts) > 0 && strings.HasPrefix(s.starts[len(s.starts)-1].Text, "##[group]")
}

// outputBefore returns the last few lines before line end, reaching into earlier windows.
func (s *steps) outputBefore(w *dialect.Window, end int) []outputLine {
	const kept = 8
	output := slices.Clone(s.recent)
	for i := max(end-kept, 0); i < end; i++ {
		output = append(output, outputLine{w.Lines[i], w.Claimed(i)})
	}
	return output[max(len(output)-kept, 0):]
}

// step describes the step that ends on line end. If the command is known, the step starts at its "$ "
// line, since tools print such lines too.
func (s *steps) step(command string, end int, recent []outputLine) *failedStep {
	const maxLines = 3
	step := &failedStep{last: end}
	if len(s.starts) > 0 {
		step.first = s.starts[len(s.starts)-1].Number
	}
	for _, l := range s.starts {
		if command != "" && strings.HasPrefix(l.Text, "$ "+lex.Head(command, 40)) {
			step.first = l.Number
		}
	}
	var output []logtext.Line
	for _, l := range recent {
		if l.Number > step.first && !l.claimed && !lex.HasAnyPrefix(l.Text, "travis_", "section_", "##[", "[Pipeline]", "+ ", "Cleaning up") {
			output = append(output, l.Line)
		}
	}
	if len(output) > 0 && step.first > 0 {
		at := len(output) - 1
		for at > 0 && len(output)-at < maxLines && !output[at].Gap {
			at--
		}
		step.lastOutput = dialect.FromLines(output[at:], 0, dialect.Mention)
	}
	return step
}

// occurrenceInStep returns the occurrence of a failure that lies in the failed step.
func (s *steps) occurrenceInStep(f *entry, part int) (signature.Span, bool) {
	for _, span := range append(slices.Clip(f.Spans), f.latest) {
		if span.Part == part && s.failed.first <= span.Line && span.Line <= s.failed.last {
			return span, true
		}
	}
	return signature.Span{}, false
}

// applyTo sets aside the failures of a text that lie outside its failed step. If the
// step holds nothing above a summary, its last output is added as a failure.
func (s *steps) applyTo(t *tally, part int) {
	if s.failed == nil {
		return
	}
	explained := false
	for _, e := range t.entries {
		if span, inside := s.occurrenceInStep(e, part); inside {
			if e.Part == part {
				e.Span = span
			}
			e.inFailedStep = true
			explained = explained || e.weight() > weightSummary
		} else if e.Part == part {
			e.Aside = true
		}
	}
	if explained || s.failed.lastOutput == nil {
		return
	}
	e := newEntry(s.failed.lastOutput)
	e.Part = part
	e.sign(new(signature.Signer))
	t.add(e)
	// This is a guess, so it is marked generic and makes nothing known.
	e.lastOutput, e.Generic = true, true
}
