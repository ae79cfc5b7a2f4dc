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
	rustPanic    = regexp.MustCompile(`^(?:thread '([^']*)'(?: \(\d+\))? )?[Pp]anicked at (?:'(.*?)(?:', (\S+?):\d+(?::\d+)?)?$|(\S+):\d+:\d+(?: when checking \S+)?:\s*(.*))`)
	rustCall     = regexp.MustCompile(`^\d+: +(?:0x\w+ - )?(.+?)(?:::h[0-9a-f]{16})?$`)
	rustFrameRow = regexp.MustCompile(`^(?:\d+: |at \S+:\d+|note: |stack backtrace:|Backtrace: |left: |right: )`)
)

// readRust reads a panic. Its message and file identify it, since most runs print no backtrace.
func readRust(w *Window, i int) int {
	text := w.text(i)
	if strings.EqualFold(text, "stack backtrace:") {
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
	if file := m[3] + m[4]; file != "" {
		f.Frames = []signature.Frame{{Name: lex.AfterLast(file, `/\`), Text: file, Library: strings.HasPrefix(file, "/rustc/")}}
	}
	for rustFrameRow.MatchString(w.text(end)) {
		end++
	}
	return w.emit(f, i, at, end)
}

// readRustBacktrace reads a backtrace whose panic is missing.
func (w *Window) readRustBacktrace(i int) int {
	f, end := &Finding{Form: BareFrames}, i+1
	for ; rustFrameRow.MatchString(w.text(end)); end++ {
		if m := matchIf(w.text(end), "::", rustCall); m != nil && len(f.Frames) < signature.MaxFrames {
			library := lex.HasAnyPrefix(strings.TrimLeft(m[1], "<_"), "std::", "core::", "alloc::", "rustc::")
			f.Frames = append(f.Frames, signature.Frame{Name: m[1], Text: w.text(end), Library: library})
		}
	}
	if len(f.Frames) == 0 {
		return w.claim(ignored, i, end)
	}
	return w.emit(f, i, i, end)
}

func isWrappedRustPanic(text, _ string) (wrapped, ok bool) {
	if !strings.HasPrefix(text, "thread '") || !strings.Contains(text, "panicked at '") {
		return false, false
	}
	return !lex.IsDigit(text[len(text)-1]), true
}
