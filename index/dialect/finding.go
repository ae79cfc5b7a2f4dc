package dialect

import (
	"cmp"

	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// Finding is what a reader saw of one occurrence of a failure. It does not change
// once Read has returned.
type Finding struct {
	// Index is its place in Window.Findings.
	Index int
	// These fields have the same meanings as in signature.Failure.
	Dialect, Kind, Message, Context, Subject string
	Frames                                   []signature.Frame
	Span                                     signature.Span
	Excerpt                                  string

	Form Form
	// Routine is set for a stack trace that was logged at a level such as INFO or DEBUG.
	Routine bool
	// Warning and Fatal are set when a line in no known format was labelled so.
	Warning, Fatal bool
	// CIReason is set when a CI system gave the line as the reason why a step failed.
	CIReason bool
}

// Form is the kind of output that a finding is. Forms have no order.
type Form uint8

// A reader chooses one of these forms.
const (
	Crash              Form = iota // a panic, signal, oops or failed assertion that ended a program
	CompileError                   // from a compiler, a linker or a configure script
	FailedTask                     // a task of a deployment tool
	FailedTest                     // a test runner's heading above a test's output
	FailLine                       // "FAIL: name", which test runners and other tools print
	Exception                      // an exception or a data race, with its stack trace
	BareFrames                     // a stack trace with no exception or signal
	UnhealthyCondition             // in a resource's status
	MissingDependency              // a package that could not be found or fetched
	ToolReport                     // an event, a lint, or another structured account of an error
	ErrorLine                      // a line with an error's level or wording
	Mention                        // an unmarked line with a word such as "failed"
	Summary                        // says only that something else failed
)

// Heading is the test's name or the log record that stands above a stack trace.
type Heading struct {
	Trace *Finding
	// Test is set when Context is a failed test's name. Otherwise it is a logger's.
	Test    bool
	Context string
	// Lines run from the heading to just above the trace.
	Lines []logtext.Line
}

// FromLines makes a finding of lines that no reader took for one. lines[at] is its message.
func FromLines(lines []logtext.Line, at int, form Form) *Finding {
	f := &Finding{Dialect: signature.DialectLog, Message: lines[at].Text, Form: form}
	f.place(lines, &lines[at])
	return f
}

// place sets the fields that follow from a finding's lines and the line that states it.
func (f *Finding) place(lines []logtext.Line, stated *logtext.Line) {
	f.Span = signature.Span{Line: stated.Number, FirstLine: stated.Number, LastLine: stated.LastNumber}
	for i := range lines {
		f.Span.Include(lines[i].Number, lines[i].LastNumber)
	}
	f.Excerpt += logtext.Excerpt(lines)
	f.Context = cmp.Or(f.Context, lines[0].Logger)
	f.Routine = len(f.Frames) > 0 && loggedAsRoutine(lines)
}

// loggedAsRoutine reports whether the program gave most of these lines a level, and none a serious one.
func loggedAsRoutine(lines []logtext.Line) bool {
	routine := 0
	for i := range lines {
		if lines[i].Level > logtext.LevelRoutine {
			return false
		}
		if lines[i].Level == logtext.LevelRoutine {
			routine++
		}
	}
	return 3*routine > len(lines)
}
