package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var golang = dialect{
	name: "go",
	read: readGoPanic,
	hints: logtext.Hints{
		Gates: []string{"goroutine ", " +0x"},
		Markers: []logtext.Marker{
			logtext.Always("panic: "),
			logtext.Exactly("[signal ", `\[signal [^\]]+\]`),
			logtext.Exactly("goroutine ", `goroutine \d+ [^:]*\]:`),
			{Start: "/", Length: goLocationLength},
		},
		Escaped: []string{`\ngoroutine `},
		Wrapped: func(text, _ string) (wrapped, ok bool) {
			return strings.HasSuffix(text, ","), lex.ContainsAny(text, "({0x", "(0x")
		},
		EndsLine: isGoLocationLine,
	},
}

var (
	goLocation = regexp.MustCompile(`^(?:[A-Z]:)?[^\s:]+\.(?:go|s):\d+(?: \+0x[0-9a-f]+)?`)
	goSuffix   = regexp.MustCompile(`(?:\.(?:func|gowrap)?\d+)+$|\[\.\.\.\]|[(*)]`)
)

// goLocationLength measures the "/src/app/main.go:41 +0x1d" below a call.
func goLocationLength(s string) int {
	if field, _ := lex.FirstField(s); !lex.ContainsAny(field, ".go:", ".s:") {
		return 0
	}
	return len(goLocation.FindString(s))
}

// readGoPanic reads a panic, fatal error or data race, and the goroutine that raised it.
func readGoPanic(w *Window, i int) int {
	const maxPreamble = 8
	if w.text(i) == "DATA RACE" && lex.HasAnyPrefix(w.text(i+1), "Read at ", "Write at ") {
		f := &Finding{Message: "data race", Form: Exception}
		return w.emit(f, i, i, w.readGoFrames(f, i+2))
	}
	kind, message, ok := goPanic(w.text(i))
	if !ok {
		return i
	}
	f := &Finding{Kind: kind, Message: message, Form: Crash}
	j := i + 1
	for w.free(j) && j-i < maxPreamble && !strings.HasPrefix(w.text(j), "goroutine ") {
		j++
	}
	if !strings.HasPrefix(w.text(j), "goroutine ") {
		if kind != "panic" {
			return i // compilers say "fatal error" too
		}
		return w.emit(f, i, i, i+1)
	}
	return w.emit(f, i, i, w.readGoFrames(f, j+1))
}

// readGoFrames reads pairs of a call and its location from line i, and returns the index after them.
func (w *Window) readGoFrames(f *Finding, i int) int {
	for ; w.free(i) && goLocationLength(w.text(i+1)) > 0; i += 2 {
		if call := w.text(i); !strings.HasPrefix(call, "created by ") && len(f.Frames) < signature.MaxFrames {
			f.Frames = append(f.Frames, goFrame(call))
		}
	}
	return i
}

func goPanic(text string) (kind, message string, ok bool) {
	if at := strings.Index(lex.Head(text, 40), "http: panic serving "); at >= 0 {
		_, message, _ = strings.Cut(text[at+len("http: "):], ": ")
		return "panic", message, true
	}
	if !lex.HasAnyPrefix(text, "panic: ", "fatal error: ") {
		return "", "", false
	}
	kind, message, _ = strings.Cut(text, ": ")
	message, _, _ = strings.Cut(message, " [recovered")
	return kind, message, true
}

// goFrame reads "example.com/shop/cart.(*Cart).Add.func1(0xc000010000)".
func goFrame(call string) signature.Frame {
	function := call
	if open := strings.LastIndexByte(call, '('); open > 0 {
		function = call[:open]
	}
	root, _, nested := strings.Cut(function, "/")
	if !nested {
		root, _, _ = strings.Cut(function, ".")
	}
	return signature.Frame{
		Name:    goSuffix.ReplaceAllLiteralString(lex.AfterLast(function, "/"), ""),
		Text:    call,
		Library: goStandard.Has(root),
	}
}

// goStandard holds the first path elements of the standard library's packages that show in traces.
var goStandard = lex.NewWordSet(`panic runtime testing reflect sync net os io bufio bytes strings syscall internal context
	encoding database crypto fmt log time sort slices maps regexp text html`)

func isGoLocationLine(text string) bool {
	field, _ := lex.FirstField(lex.SkipSpace(text))
	return lex.IsSpace(text[0]) && goLocationLength(field) > 0
}
