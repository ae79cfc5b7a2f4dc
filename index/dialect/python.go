package dialect

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var python = dialect{
	name: "python",
	read: readPython,
	hints: logtext.Hints{
		Gates: []string{`File "`, tracebackHeader},
		Markers: []logtext.Marker{
			logtext.Exactly(tracebackHeader, `Traceback \(most recent call last\):?`),
			logtext.Starting(`File "`, `File "[^"]+", line \d`),
			logtext.Exactly(pythonCause, `[^:]+:`),
			logtext.Exactly(pythonContext, `[^:]+:`),
		},
		InFailure: []string{`File "`},
		Escaped:   []string{`", line `},
		OpensTrace: func(text, next string) bool {
			return strings.HasPrefix(text, tracebackHeader) && strings.HasPrefix(next, `File "`)
		},
		Wrapped:    isWrappedPythonFrame,
		StartsLine: func(text string) bool { return lex.HasAnyPrefix(text, "File ", "Traceback ") },
	},
}

const (
	tracebackHeader = "Traceback (most recent call last)"
	pythonCause     = "The above exception was the direct cause"
	pythonContext   = "During handling of the above exception"
)

// readPython reads a chain of tracebacks. With "raise … from", the cause is the failure. For an
// exception raised while handling another, the later one is, since the handled one is often routine.
func readPython(w *Window, i int) int {
	if !startsTraceback(w.text(i)) {
		return i
	}
	main, end := w.readTraceback(i)
	for lex.HasAnyPrefix(w.text(end), pythonCause, pythonContext) && startsTraceback(w.text(end+1)) {
		next, nextEnd := w.readTraceback(end + 1)
		if strings.HasPrefix(w.text(end), pythonContext) && next.kind != "" {
			main = next
		}
		end = nextEnd
	}
	if len(main.frames) == 0 && main.kind == "" {
		return i
	}
	f := &Finding{Kind: main.kind, Message: main.message, Frames: main.frames, Form: Exception}
	return w.emit(f, i, main.at, end)
}

func startsTraceback(text string) bool {
	_, _, isFrame := parsePythonFrame(text)
	return isFrame || strings.HasPrefix(text, tracebackHeader)
}

// readTraceback reads one exception of a chain, and returns the index after it.
func (w *Window) readTraceback(i int) (t thrown, end int) {
	// Between frames stand a source line, carets, and at worst an unknown prefix each.
	const maxBetween = 5
	t.at, end = i, i+1
	for j := i; w.free(j) && j-end < maxBetween; j++ {
		text := w.Lines[j].Text
		if j > i && strings.HasPrefix(text, tracebackHeader) {
			break
		}
		frame, rest, isFrame := parsePythonFrame(text)
		if isFrame {
			t.frames, t.at, end = append(t.frames, frame), j, j+1
			text = "\t" + rest
		}
		if _, _, goesOn := parsePythonFrame(w.text(j + 1)); goesOn || j == i && !isFrame {
			continue
		}
		if kind, message, ok := pythonException(text, j > end); ok {
			t.kind, t.message, t.at, end = kind, message, j, j+1
			break
		}
	}
	if _, check, ok := strings.Cut(" "+w.join(max(t.at-2, i), t.at+1), " assert "); ok && t.kind == "AssertionError" && t.message == "" {
		// A bare assert has no message, so its source line is used as one.
		t.message = "assert " + strings.TrimRight(strings.TrimSuffix(check, t.kind), " ^~")
	}
	slices.Reverse(t.frames)
	return t, end
}

// pythonException finds the exception in a line, which may also hold the source line before it or an
// unknown prefix. A Python exception can have any name, so a plain word counts only at the start of a
// line, and only if due says that the exception is expected there.
func pythonException(text string, due bool) (kind, message string, ok bool) {
	text = lex.Head(text, 4*signature.MaxMessage)
	for rest := text; rest != ""; {
		atStart := len(rest) == len(text) && !lex.IsSpace(text[0])
		var word string
		word, rest = lex.FirstField(lex.SkipSpace(rest))
		name, hasColon := strings.CutSuffix(word, ":")
		if !lex.All(name, lex.IsNameByte) || !lex.IsLetter(name[0]) && name[0] != '_' || (!hasColon && rest != "") {
			continue
		}
		class := lex.AfterLast(name, ".")
		if class == "" || (!hasColon && !atStart && lex.HasAnySuffix(text, "raise "+name, "import "+name)) {
			continue
		}
		camel := lex.IsUpper(class[0]) && lex.Any(class[1:], lex.IsUpper) && lex.Any(class, lex.IsLower)
		plain := (hasColon && rest != "" && (lex.IsUpper(class[0]) && lex.Any(class, lex.IsLower) || pythonLowerKinds.Has(class))) ||
			(atStart && due && lex.IsUpper(class[0]))
		if lex.IsExceptionName(name) || (camel && (hasColon || atStart || lex.IsSpace(text[0]))) || (plain && (atStart || !due)) {
			return class, strings.TrimSpace(rest), true
		}
	}
	return "", "", false
}

var (
	pythonLowerKinds = lex.NewWordSet("error timeout gaierror herror")
	// pythonPlumbing only passes calls and exceptions along.
	pythonPlumbing = lex.NewWordSet("six excutils contextlib decorator greenthread mock testcase threading runpy")
)

// parsePythonFrame reads `File "app/db.py", line 12, in connect` and returns what follows it.
func parsePythonFrame(text string) (frame signature.Frame, rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, `File "`)
	if !ok {
		return signature.Frame{}, "", false
	}
	path, rest, ok := strings.Cut(rest, `", line `)
	if !ok {
		return signature.Frame{}, "", false
	}
	rest = rest[lex.Span(rest, lex.IsDigit):]
	function := "<module>"
	if named, ok := strings.CutPrefix(rest, ", in "); ok {
		function, rest = lex.FirstField(named)
	}
	module := lex.FileStem(path)
	if module == "__init__" {
		module = lex.AfterLast(strings.TrimRight(strings.TrimSuffix(path, lex.AfterLast(path, `/\`)), `/\`), `/\`)
	}
	standard := lex.ContainsAny(path, "/lib/python", "/lib64/python", `\Lib\`, `\lib\`) && !strings.Contains(path, "-packages")
	return signature.Frame{
		Name:    module + "." + function,
		Text:    text[:len(text)-len(rest)],
		Library: standard || strings.HasPrefix(path, "<frozen") || pythonPlumbing.Has(module),
	}, rest, true
}

func isWrappedPythonFrame(text, next string) (wrapped, ok bool) {
	if text != "File" && !strings.HasPrefix(text, `File "`) {
		return false, false
	}
	return !strings.Contains(text, ", in ") && strings.Contains(text+" "+next, `", line `) && !lex.HasAnyPrefix(next, "^", "File ") &&
		(!lex.IsDigit(text[len(text)-1]) || strings.HasPrefix(next, ",")), true
}
