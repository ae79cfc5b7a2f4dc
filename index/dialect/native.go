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
	// Each pattern captures a frame's module and its function. Either may be empty.
	nativeFrames = []*regexp.Regexp{
		// #00 pc 0004a2c8 /system/lib/libc.so (abort+52)
		regexp.MustCompile(`^#\d+ +pc \w+ +(\S+)(?: \(([^+(]+))?`),
		// #3 0x00007f2a in cart::add (this=0x0) at cart.cc:41
		regexp.MustCompile(`^#\d+ +0x[0-9a-f]+ +(?:in )?()(.*)`),
		// #0 cart::add (this=0x0) at cart.cc:41
		regexp.MustCompile(`^#\d+ +()([\w:~<>]+) \(`),
		// 3   Shop   0x000114e57 -[Cart add:] + 167
		regexp.MustCompile(`^\d+\s+(\S+)\s+0x[0-9a-f]{6,}\s+(.+?)(?: \+ \d+.*)?$`),
		// 4   shop   0x000114e57
		regexp.MustCompile(`^\d+\s+\S+\s+0x[0-9a-f]{16}()()$`),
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
	nativePlumbing = lex.NewWordSet("raise abort gsignal pthread_kill _nl_load_domain start _start main clone clone3 start_thread ?? ???")
	// crashReporters start the names of the functions with which LLVM, Swift, GCC, glog and Abseil report any crash.
	crashReporters = []string{
		"llvm::sys::", "llvm::CrashRecoveryContext::", "llvm::report_fatal_error", "llvm::llvm_unreachable", "LLVMErrorHandler",
		"SignalHandler", "CrashRecoverySignalHandler", "PrintStackTraceSignalHandler", "ASSERT_failure", "ASSERT_help", "_ABORT",
		"crash_signal", "internal_error", "fancy_abort", "diagnostic_", "google::LogMessage", "absl::log_internal::",
	}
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
		if text == "Stack dump:" && f.Kind == "" { // LLVM's tools do not say which signal
			f.Kind, at = "crash", j
		} else if kind, message, ok := nativeCrash(text); ok && f.Kind == "" {
			f.Kind, f.Message, at = kind, cmp.Or(message, f.Message), j
		} else if reason, ok := w.crashReason(j); ok && f.Message == "" {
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

// crashReason reads line i if it says why a program aborted.
func (w *Window) crashReason(i int) (string, bool) {
	text, below := w.text(i), w.text(i+1)
	for _, lead := range []string{"Abort message: ", "what(): ", "Assertion ", "error in backend: "} {
		if at := strings.Index(text, lead); at >= 0 {
			return strings.TrimPrefix(text[at:], "what(): "), true
		}
	}
	text, marked := strings.CutPrefix(text, "LLVM ERROR: ")
	endsLLVM := w.Lines[i].Level >= logtext.LevelError && lex.HasAnyPrefix(below, "PLEASE submit a bug", "Stack dump:") // cleaning took the mark for a level
	return text, marked || endsLLVM || w.text(i-1) == "Reason:" || strings.HasPrefix(below, "UNREACHABLE executed")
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
		return nativeFrame(lex.AfterLast(m[1], "/"), strings.TrimSpace(m[2]), text), true
	}
	return signature.Frame{}, false
}

func nativeFrame(module, symbol, text string) signature.Frame {
	name := functionName(symbol)
	if name == "" || strings.HasPrefix(name, "0x") {
		name = module
	}
	library := lex.HasAnyPrefix(module, nativeLibraries...) || lex.HasAnyPrefix(name, "__", "std::") ||
		nativePlumbing.Has(name) || lex.HasAnyPrefix(name, crashReporters...)
	return signature.Frame{Name: name, Text: text, Library: library}
}

// functionName reduces "unsigned long shop::Cart<int>::add(int) const cart.h:41" to "shop::Cart::add".
func functionName(symbol string) string {
	if lex.HasAnyPrefix(symbol, "-[", "+[") { // Objective-C
		return symbol
	}
	declaration, _, hasParameters := strings.Cut(withoutTypeArguments(strings.ReplaceAll(symbol, "(anonymous namespace)::", "")), "(")
	if hasParameters && !strings.HasSuffix(declaration, " ") && !strings.Contains(declaration, "operator ") {
		return lex.AfterLast(declaration, " ") // the return type comes first
	}
	name, _ := lex.FirstField(declaration)
	return name
}

// withoutTypeArguments drops what stands in angle brackets after a name.
func withoutTypeArguments(name string) string {
	var kept []byte
	depth := 0
	for i := range len(name) {
		switch c := name[i]; {
		case c == '<' && (depth > 0 || (i > 0 && (lex.IsWordByte(name[i-1]) || name[i-1] == ':'))):
			depth++
		case depth == 0:
			kept = append(kept, c)
		case c == '>' && name[i-1] != '-':
			depth--
		}
	}
	return strings.TrimSuffix(string(kept), "::")
}

var (
	gccCall     = regexp.MustCompile(`^0x[0-9a-f]+ (.+)`)
	gccLocation = regexp.MustCompile(`^\S+:\d+$`)
)

// readGCCBacktrace returns the frames that GCC prints from line i, below an internal error, and the index after them.
func (w *Window) readGCCBacktrace(i int) (frames []signature.Frame, end int) {
	for end = i; ; end++ {
		if m := matchIf(w.text(end), "0x", gccCall); m != nil {
			frames = append(frames, nativeFrame("", m[1], w.text(end)))
		} else if len(frames) == 0 || !gccLocation.MatchString(w.text(end)) {
			return frames, end
		}
	}
}
