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
	rustPanic    = regexp.MustCompile(`^thread '([^']*)'(?: \(\d+\))? panicked at (?:'(.*?)(?:', (\S+):\d+:\d+)?$|(\S+):\d+:\d+:\s*(.*))`)
	rustFrameRow = regexp.MustCompile(`^(?:\d+: |at \S+:\d+|note: |stack backtrace:|left: |right: )`)
)

// readRust reads a panic. Its message and file identify it, since most runs print no backtrace.
func readRust(w *Window, i int) int {
	if !strings.HasPrefix(w.text(i), "thread '") {
		return i
	}
	m := matchIf(w.text(i), "panicked at ", rustPanic)
	if m == nil {
		return i
	}
	f := &Finding{Kind: "panic", Message: m[2] + m[5], Context: m[1], Form: Crash}
	at, end := i, i+1
	if f.Message == "" && w.free(end) {
		f.Message, at, end = w.text(end), end, end+1
	}
	if file := m[3] + m[4]; file != "" {
		f.Frames = []signature.Frame{{Name: lex.AfterLast(file, `/\`), Text: file, Library: strings.HasPrefix(file, "/rustc/")}}
	}
	for rustFrameRow.MatchString(w.text(end)) {
		end++
	}
	return w.emit(f, i, at, end)
}

func isWrappedRustPanic(text, _ string) (wrapped, ok bool) {
	if !strings.HasPrefix(text, "thread '") || !strings.Contains(text, "panicked at '") {
		return false, false
	}
	return !lex.IsDigit(text[len(text)-1]), true
}
