package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var rust = dialect{
	name: "rust",
	read: readRust,
	hints: logtext.Hints{
		Gates: []string{"panicked at "},
		Markers: []logtext.Marker{
			logtext.Starting("thread '", `thread '[^']*'(?: \(\d+\))? panicked at`),
			logtext.Always("note: "),
			logtext.Always("stack backtrace:"),
		},
		Wrapped: isWrappedRustPanic,
	},
}

var (
	// Before Rust 1.73 the message came first, in quotes.
	rustPanic = regexp.MustCompile(`^(?:thread '([^']*)'(?: \(\d+\))? )?[Pp]anicked at (?:'(.*?)(?:', (\S+?):\d+(?::\d+)?)?$|(\S+):\d+:\d+(?: when checking \S+)?:\s*(.*))`)
	rustCall  = regexp.MustCompile(`^\d+: +(?:0x\w+ - )?(.+?)(?:::h[0-9a-f]{16})?$`)
	crateHash = regexp.MustCompile(`\[[0-9a-f]{8,16}\]`)
	// rustLibraryFile is a source file of the standard library, in today's layout or an older one.
	rustLibraryFile = regexp.MustCompile(`(?:^|/)(?:library/|src/lib)(?:std|core|alloc)/`)
	rustFrameRow    = regexp.MustCompile(`^(?:\d+: |at \S+:\d+|note: |stack backtrace:|Backtrace: |left: |right: )`)
)

// rustPlumbing starts the paths of the standard library, and of what rustc reports any bug through.
var rustPlumbing = []string{
	"std::", "core::", "alloc::", "backtrace::", "rustc::", "rust_begin_unwind", "rust_panic", "rustc_errors::", "rustc_driver", "rustc_middle::util::bug::",
	"rustc_middle::ty::context::tls::", "rustc_query_", "rustc_data_structures::",
}

// readRust reads a panic. Its message and file identify it, since most runs print no backtrace. The
// backtrace counts if the file is the standard library's, or if the panic has no message.
func readRust(w *Window, i int) int {
	text := w.text(i)
	if strings.HasSuffix(text, ":") && strings.EqualFold(text, "stack backtrace:") {
		return w.readRustBacktrace(i)
	}
	text = strings.TrimPrefix(text, "error[panic]: ")
	if !lex.HasAnyPrefix(text, "thread '", "panicked at ", "Panicked at ") {
		return i
	}
	if strings.HasSuffix(text, " has overflowed its stack") {
		return w.emit(&Finding{Message: "thread has overflowed its stack", Form: Crash}, i, i, i+1)
	}
	m := matchIf(text, "anicked at ", rustPanic)
	if m == nil {
		return i
	}
	f := &Finding{Kind: "panic", Message: m[2] + m[5], Context: m[1], Form: Crash}
	at, end := i, i+1
	if f.Message == "" && w.free(end) && matchIf(w.text(end), "anicked at ", rustPanic) == nil {
		f.Message, at, end = w.text(end), end, end+1
	}
	frames, end := w.rustFrames(end)
	hasNoMessage := f.Message == "Box<dyn Any>" || f.Message == "Box<Any>"
	if hasNoMessage && w.isBelowCompilerBug(i) {
		return w.claim(ignored, i, end)
	}
	file := m[3] + m[4]
	inLibrary := rustLibraryFile.MatchString(file)
	if file != "" {
		f.Frames = []signature.Frame{{Name: lex.AfterLast(file, `/\`), Text: file, Library: inLibrary || hasNoMessage}}
	}
	if inLibrary || hasNoMessage {
		f.Frames = append(f.Frames, frames...)
	}
	return w.emit(f, i, at, end)
}

// isBelowCompilerBug reports whether rustc said, shortly before line i, which of its own checks failed.
func (w *Window) isBelowCompilerBug(i int) bool {
	const maxDistance = 30
	for j := i - 1; w.free(j) && i-j <= maxDistance; j-- {
		if strings.Contains(lex.Head(w.text(j), 40), "internal compiler error: ") {
			return true
		}
	}
	return false
}

// readRustBacktrace reads a backtrace whose panic is missing.
func (w *Window) readRustBacktrace(i int) int {
	frames, end := w.rustFrames(i + 1)
	if len(frames) == 0 {
		return w.claim(ignored, i, end)
	}
	return w.emit(&Finding{Frames: frames, Form: BareFrames}, i, i, end)
}

// rustFrames reads the rest of a panic from line i. It returns the backtrace, and the index after it.
func (w *Window) rustFrames(i int) (frames []signature.Frame, end int) {
	for end = i; rustFrameRow.MatchString(w.text(end)); end++ {
		if m := matchIf(w.text(end), "::", rustCall); m != nil && len(frames) < signature.MaxFrames {
			name := withoutTypeArguments(crateHash.ReplaceAllLiteralString(m[1], ""))
			frames = append(frames, signature.Frame{Name: name, Text: w.text(end), Library: lex.HasAnyPrefix(strings.TrimLeft(name, "<_&"), rustPlumbing...)})
		}
	}
	return frames, end
}

func isWrappedRustPanic(text, _ string) (wrapped, ok bool) {
	if !strings.HasPrefix(text, "thread '") || !strings.Contains(text, "panicked at '") {
		return false, false
	}
	return !lex.IsDigit(text[len(text)-1]), true
}
