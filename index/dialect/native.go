package dialect

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var native = dialect{
	name: "native",
	read: readNative,
	hints: logtext.Hints{
		Gates: []string{" #1 ", " #01 "},
		Markers: []logtext.Marker{
			logtext.Starting("#", `#\d+ +(?:0x|pc |\w+ \(.*?\) at )`),
		},
		Trouble:   []string{"sigsegv", "sigbus", "sigabrt", "sigill"},
		InFailure: []string{"0x"},
	},
}

var (
	// Each pattern captures a frame's module or function; the last that is not empty names it.
	nativeFrames = []*regexp.Regexp{
		// #00 pc 0004a2c8 /system/lib/libc.so (abort+52)
		regexp.MustCompile(`^#\d+ +pc \w+ +(\S+)(?: \(([^+(]+))?`),
		// #3 0x00007f2a in cart::add (this=0x0) at cart.cc:41
		regexp.MustCompile(`^#\d+ +(?:0x[0-9a-f]+ +(?:in )?([^\s(]*)|([\w:~<>]+) \()`),
		// 3   Shop   0x000114e57 -[Cart add:] + 167
		regexp.MustCompile(`^\d+\s+(\S+)\s+0x[0-9a-f]{6,}\s+(.+?)(?: \+ \d+.*)?$`),
		// /usr/bin/shop(cart_add+0x2f)[0x55d0c2]
		regexp.MustCompile(`^(\S+)\(([^+)]*)\+?\w*\) ?\[0x[0-9a-f]+\]$`),
		// C  [libshop.so+0x1c2f]  cart_add+0x2f
		regexp.MustCompile(`^(?:# )?[CV]  \[([^+\]]+)\+0x\w+\]\s*([^+(]*)`),
	}
	signalName     = regexp.MustCompile(`\b(?:SIG(?:SEGV|ABRT|BUS|ILL|FPE|TRAP|KILL|SYS)|EXC_[A-Z_]+|EXCEPTION_[A-Z_]+)\b`)
	sanitizerError = regexp.MustCompile(`(\w+Sanitizer): ([\w-]+(?: [a-z]+)?)`)
	uncaughtNative = regexp.MustCompile(`(?:uncaught exception|throwing an instance of) '([\w:]+)'(?:, reason: '(.*?)'?$)?`)

	nativeLibraries = []string{
		"libc.", "libc-", "libc++", "libstdc++", "libpthread", "libsystem", "libSystem", "libobjc", "libdispatch", "libdyld",
		"CoreFoundation", "Foundation", "UIKit", "GraphicsServices", "libdvm", "libart",
	}
	nativePlumbing = lex.NewWordSet("raise abort gsignal pthread_kill start _start main clone clone3 start_thread ?? ???")
)

// readNative reads a backtrace as debuggers, sanitizers and crash reporters
// print it, and looks above for the signal or exception.
func readNative(w *Window, i int) int {
	const maxStray = 1
	if !strings.HasPrefix(w.text(i), "#") && !w.contains(i, "0x") {
		return i
	}
	if _, ok := parseNativeFrame(w.text(i)); !ok {
		return i
	}
	f := &Finding{Form: Crash}
	end := i
	for j := i; w.free(j) && j-end <= maxStray; j++ {
		if frame, ok := parseNativeFrame(w.Lines[j].Text); ok {
			end = j + 1
			if frame.Name != "" && len(f.Frames) < signature.MaxFrames {
				f.Frames = append(f.Frames, frame)
			}
		}
	}
	at := w.crashBefore(f, i)
	if at == i {
		if len(f.Frames) < 2 {
			return i
		}
		f.Form = BareFrames
	}
	return w.emit(f, at, at, end)
}

// crashBefore fills in what the lines above line i say of a crash, and returns the line that says it.
func (w *Window) crashBefore(f *Finding, i int) int {
	const maxPreamble = 25
	at := i
	for j := i - 1; w.free(j) && i-j <= maxPreamble; j-- {
		text := w.Lines[j].Text
		if kind, message, ok := nativeCrash(text); ok && f.Kind == "" {
			f.Kind, f.Message, at = kind, cmp.Or(message, f.Message), j
		} else if reason, ok := crashReason(text, w.text(j-1)); ok && f.Message == "" {
			f.Message, at = reason, min(at, j)
		}
	}
	return at
}

func nativeCrash(text string) (kind, message string, ok bool) {
	if m := matchIf(text, "Sanitizer: ", sanitizerError); m != nil {
		return m[1], strings.TrimSuffix(m[2], " on"), true
	}
	if lex.ContainsAny(text, "uncaught exception", "throwing an instance") {
		if m := matchIf(text, " '", uncaughtNative); m != nil {
			return m[1], m[2], true
		}
	}
	if lex.ContainsAny(text, "SIG", "EXC") {
		if name := signalName.FindString(lex.Head(text, 400)); name != "" {
			return name, "", true
		}
	}
	if strings.Contains(text, "Segmentation fault") {
		return "SIGSEGV", "", true
	}
	return "", "", false
}

// crashReason reads the line that says why a program aborted.
func crashReason(text, above string) (string, bool) {
	for _, lead := range []string{"Abort message: ", "what(): ", "Assertion "} {
		if at := strings.Index(text, lead); at >= 0 {
			return strings.TrimPrefix(text[at:], "what(): "), true
		}
	}
	return text, above == "Reason:"
}

func parseNativeFrame(text string) (signature.Frame, bool) {
	if text == "" || (text[0] != '#' && !strings.Contains(text, "0x")) {
		return signature.Frame{}, false
	}
	for _, pattern := range nativeFrames {
		m := pattern.FindStringSubmatch(lex.Head(text, 400))
		if m == nil {
			continue
		}
		module, name := lex.AfterLast(m[1], "/"), strings.TrimSpace(m[2])
		if name == "" || strings.HasPrefix(name, "0x") {
			name = module
		}
		name, _, _ = strings.Cut(name, "(")
		library := lex.HasAnyPrefix(module, nativeLibraries...) || lex.HasAnyPrefix(name, "__", "std::") || nativePlumbing.Has(name)
		return signature.Frame{Name: name, Text: text, Library: library}, true
	}
	return signature.Frame{}, false
}
