// Package signature defines a Failure, and gives it a stable signature by masking
// the parts of its message that vary between runs.
package signature

import (
	"cmp"
	"slices"

	"github.com/seenit-kb/seenit/index/lex"
)

// Failure is one thing that went wrong in a text. Its repeats, re-raises and
// echoes are the same Failure.
type Failure struct {
	// Signature stays the same wherever and however the failure is logged.
	Signature string
	// Dialect names the format that it was written in, such as "python".
	Dialect string
	// Kind is the exception type, signal or error code, if it has one.
	Kind    string
	Message string
	// Context is the test, task, condition or logger in which it happened.
	Context string
	// Subject is the test or task, if the signature depends on it: one message
	// from two tests is two failures.
	Subject string
	// Frames run from the innermost call outwards.
	Frames []Frame
	// Span is the occurrence that is shown, and Spans holds the first few occurrences.
	Span
	Spans []Span
	Count int
	// Excerpt holds the cleaned lines of Span, shortened if they are many.
	Excerpt string
	// Warning is set when the program carried on, and Generic when the failure
	// says too little to tell one bug from another.
	Warning, Generic bool
	// Minor is set for a bare error line in a text that also has a more serious failure.
	Minor bool
	// Aside is set for a failure that the run survived: a trace logged as routine, or an error outside the
	// CI step that failed. It is not set if all the failures are of that kind.
	Aside bool

	// words are the words of Message that masking keeps.
	words []string
}

// Span places a failure in the user's text. Lines count from 1, by "\n" alone.
type Span struct {
	// Part is the index of the text, among those that were read together.
	Part int
	// Line is the one that says what went wrong.
	Line, FirstLine, LastLine int
}

// Include widens the span to hold lines first to last.
func (s *Span) Include(first, last int) {
	s.FirstLine, s.LastLine = min(s.FirstLine, first), max(s.LastLine, last)
}

// Frame is one call in a stack trace.
type Frame struct {
	// Name has no path, package or line number: "Class.method" or "module.function".
	Name string
	// Text is the frame as it was written.
	Text string
	// Library is set for the runtime's own frames and for common plumbing.
	Library bool
}

const (
	// identityFrames and identityWords bound what a signature is made of. Deeper
	// frames vary with the caller, and later words with what was quoted.
	identityFrames = 3
	identityWords  = 30

	// MaxFrames is the most frames that a Failure keeps.
	MaxFrames = 60
	// MaxMessage is the most bytes of its message that it keeps.
	MaxMessage = 1000
)

// These are the dialects whose failures are masked or ranked in their own way.
const (
	// DialectLog is the dialect of an error line in no known format.
	DialectLog = "log"
	// DialectCompiler is the dialect of compilers, whose quoted names come from the code.
	DialectCompiler = "compiler"
)

// Summary says in one line what went wrong.
func (f *Failure) Summary() string {
	const maxSummary = 300
	switch {
	case f.Kind != "" && f.Message != "":
		return lex.Clip(f.Kind+": "+f.Message, maxSummary)
	case f.Message != "":
		return lex.Clip(f.Message, maxSummary)
	}
	what := cmp.Or(f.Kind, "Stack trace")
	if frames := f.KeyFrames(); len(frames) > 0 {
		return what + " in " + frames[0]
	}
	return what
}

// Words returns the words of the message that masking keeps, in lower case.
func (f *Failure) Words() []string { return f.words }

// KeyFrames names the innermost frames outside the libraries or, when there is
// none, the innermost of all.
func (f *Failure) KeyFrames() []string {
	hasOwn := f.hasOwnFrames()
	var names []string
	for _, frame := range f.Frames {
		if (frame.Library && hasOwn) || slices.Contains(names, frame.Name) {
			continue
		}
		names = append(names, frame.Name)
		if len(names) == identityFrames {
			break
		}
	}
	return names
}

func (f *Failure) hasOwnFrames() bool {
	return slices.ContainsFunc(f.Frames, func(frame Frame) bool { return !frame.Library })
}

func (f *Failure) subjectWords() []string {
	return keptWords(tokenize(nil, lex.Clip(f.Subject, MaxMessage), true))
}

// Covers reports whether a line belongs to one of the failure's first occurrences.
func (f *Failure) Covers(line int) bool {
	return slices.ContainsFunc(f.Spans, func(s Span) bool { return s.FirstLine <= line && line <= s.LastLine })
}
