package dialect

import (
	"strings"
	"unicode"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store/literal"
)

// fallback reads error lines in no known format.
var fallback = dialect{
	name:  signature.DialectLog,
	read:  readErrorLine,
	rules: errorLines,
	hints: logtext.Hints{
		Trouble: []string{"ora-", "curl: ("},
	},
}

// errorLines are the error formats that many tools share.
var errorLines = []lineRule{
	newRule("-", `^(?P<kind>[A-Z]{3,5}-\d{4,5}): (?P<message>.+)`, ErrorLine, "ORA-01555: snapshot too old"),
	newRule("curl: (", `^curl: \(\d+\) `, ErrorLine, "curl: (28) Operation too slow"),
	newRule("***", `^\*\*\* .+ \*\*\*: .*terminated`, Crash, "*** buffer overflow detected ***: terminated"),
	newRule("HTTP/", `^(?:< )?HTTP/[\d.]+ (?P<message>5\d\d .+)`, ErrorLine, "HTTP/1.1 502 Bad Gateway"),
	newRule(", client: ", `^\d+#\d+: \*\d+ (?P<message>.+?), client: `, ErrorLine,
		`31#31: *99 upstream sent too big header, client: 192.0.2.7, request: "GET / HTTP/1.1"`),
	newRule("exited with", `^(?:The command .* (?:failed and )?|Done\. Your build )exited with [1-9]`, Summary, `The command "make" exited with 2.`),
	newRule("** (", `^\*\* \((?P<kind>[\w.]+)\) (?P<message>.+)`, Exception, "** (ArgumentError) argument error"),
	newRule("error: ", `^(?:PHP )?(?:Fatal|Parse) error: +(?:Uncaught )?(?P<message>.+)`, Crash, "PHP Fatal error:  Class 'Cart' not found"),
	newRule("segfault at", `(?P<message>segfault) at \w+ .* in (?P<subject>[^\[\s]+)`, Crash, "shop[41]: segfault at 0 ip 55d0 sp 7ffc error 4 in libcart.so[55d0+1000]"),
	newRule("Out of memory", `Out of memory: Kill(?:ed)? process \d+ \((?P<subject>[^)]+)\)(?P<message>)`, Crash, "Out of memory: Killed process 41 (shop) total-vm:9kB"),
	newRule("Assertion ", "(?P<message>Assertion [`'\"].+ failed)", Crash, "shop: cart.c:41: add: Assertion `total > 0' failed."),
	newRule(": ", `^(?:[\w./+-]+(?:\[\d+\])?: ){0,2}(?i:fatal(?: error)?|error)(?: from server(?: \(\w+\))?| response from daemon)?: +(?P<message>\S.*)`, ErrorLine,
		"fatal: repository 'cart' does not exist").onlyIf(hasErrorLabel),
}

// hasErrorLabel reports whether "error" or "fatal", in any case, starts a text or follows a colon and a space.
func hasErrorLabel(text string) bool {
	for part := range strings.SplitSeq(text, ": ") {
		if literal.HasPrefixFold(part, "error") || literal.HasPrefixFold(part, "fatal") {
			return true
		}
	}
	return false
}

// progressPrefixes start the lines that report progress. The name that follows may hold any word, such
// as "error".
var progressPrefixes = lex.NewPrefixSet(
	"✓", "✔", "√", "ok ", "--- PASS", "--- SKIP", "=== RUN", "PASS ", "checking ", "-- Performing Test", "-- Looking for",
	"Compiling ", "Downloading ", "Downloaded ", "Installing ", "HEAD is now at ", "[It] ", "STEP: ",
)

// helpPrefixes start the lines of advice that tools print at the same level as the error before them.
var helpPrefixes = lex.NewPrefixSet(
	"Re-run Maven using", "To see the full stack trace", "After correcting the problems", "For more information about",
	"[Help 1] ", "-> [Help ", "mvn <goals>", "mvn <args>", "Please refer to ", "Run with --",
	"The cluster should be accessible for troubleshooting", "https://docs.openshift.com/", "The 'wait-for install-complete' subcommand",
	"Link to step on registry", "Link to job on registry",
)

// readErrorLine reads an error line that no other dialect recognised.
func readErrorLine(w *Window, i int) int {
	l := &w.Lines[i]
	if !l.Trouble && l.Level < logtext.LevelError && (l.Level != logtext.LevelWarning || w.TraceAt(i+1) == nil) {
		return i
	}
	f := w.errorOn(l)
	if trace := w.TraceAt(i + 1); trace != nil && isRecordOf(trace, l, f) {
		return w.emitHeading(Heading{Trace: trace, Context: l.Logger}, i, i+1)
	}
	if f == nil {
		return i
	}
	if t, end := w.withReason(thrown{kind: f.Kind, message: f.Message}, i); end > i+1 || t.kind != f.Kind || t.message != f.Message {
		f.Kind, f.Message = t.kind, t.message
		return w.emit(f, i, i, end)
	}
	return w.emitLine(f, i)
}

// isRecordOf reports whether the line above a trace is the record with which it was logged. f is the line's
// error, or nil.
func isRecordOf(trace *Finding, l *logtext.Line, f *Finding) bool {
	serious := l.Level >= logtext.LevelWarning
	if r := remarkOn(trace.Message); r != nil && r.after == errorAbove { // any other line is the failed command's own
		return serious && (l.Timed || l.Logger != "")
	}
	return serious || (f != nil && (f.Kind == "" || f.Kind == trace.Kind))
}

func (w *Window) errorOn(l *logtext.Line) *Finding {
	text := l.Text
	// At a routine level only an exception that starts the line counts, because programs also mention errors in passing.
	if l.Level.Routine() && !startsWithException(text) {
		return nil
	}
	if !strings.ContainsFunc(text, unicode.IsLetter) || isListing(text) || helpPrefixes.Starts(text) ||
		(l.Level < logtext.LevelWarning && (progressPrefixes.Starts(text) || w.isDiscussion(l))) {
		return nil
	}
	if len(w.Lines) <= 2 && isSymptom(l) {
		return nil
	}
	lower := strings.ToLower(lex.Head(text, 400))
	f := markedError(l, lower)
	switch {
	case f != nil:
	case l.Level >= logtext.LevelError:
		f = &Finding{Message: text, Form: ErrorLine}
	case l.Level.Routine() || !hasTroublePhrase(lower) || isBenign(lower):
		return nil
	case l.Level == logtext.LevelNone && !strings.Contains(text, ":") && IsSentence(l) && !lex.ContainsAny(text, "FAIL", "ERROR"):
		return nil // a symptom in words, which is searched as text
	default:
		f = &Finding{Message: text, Form: Mention}
	}
	switch {
	case l.Level == logtext.LevelWarning || lex.HasAnyPrefix(text, "warning:", "Warning:", "npm WARN", "npm warn", "W: "):
		f.Warning = true
	case l.Annotated && !endsFailedStep(l):
		f.CIReason = true
	case l.Level == logtext.LevelFatal:
		f.Fatal = true
	}
	return f
}

// isListing recognises source code, a position in it, and a compiler's note. Tools
// print those at the level of the error that they explain.
func isListing(text string) bool {
	if strings.HasPrefix(text, "<?xml ") && strings.HasSuffix(text, "?>") {
		return true
	}
	if !strings.Contains(text, " ") {
		return lex.HasAnySuffix(text, ");", ",") || (lex.IsPath(text) && lex.IsDigit(text[len(text)-1]))
	}
	declares := lex.HasAnyPrefix(text, "public ", "protected ", "private ", "static ", "void ", "throws ") && strings.Contains(text, "throws ")
	return declares || strings.HasPrefix(text, "note: ") || (strings.HasSuffix(text, ");") && lex.ContainsAny(text, "function", " = ", "{"))
}

// markedError reads a line whose text, rather than its level, marks it as an error.
func markedError(l *logtext.Line, lower string) *Finding {
	if kind, message, ok := findException(l.Text); ok && kind != "Error" && (message != "" || l.Level != logtext.LevelNone || startsWithException(l.Text)) {
		return &Finding{Kind: kind, Message: message, Form: ToolReport}
	}
	if l.Level.Routine() {
		return nil
	}
	if kind, message, ok := nativeCrash(l.Text); ok && !IsSentence(l) {
		return &Finding{Dialect: native.name, Kind: kind, Message: message, Form: ToolReport}
	}
	f := match(errorLines, l)
	if f != nil && f.Kind+f.Message == "" {
		f.Message = l.Text
	}
	if f == nil && statesAnError(lower) {
		return &Finding{Message: l.Text, Form: ErrorLine}
	}
	return f
}

func startsWithException(text string) bool {
	_, _, ok := lex.ExceptionAtStart(text)
	return ok
}

// IsProgress reports whether a failure made by FromLines is only a line that says that something ran or passed.
func IsProgress(f *signature.Failure) bool {
	return f.Dialect == signature.DialectLog && (progressPrefixes.Starts(f.Message) || lex.HasAnySuffix(f.Message, " ok", " passed", " PASSED"))
}
