package dialect

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var compiler = dialect{
	name:  signature.DialectCompiler,
	read:  readDiagnostic,
	rules: slices.Concat(diagnostics, bareDiagnostics, goDiagnostics, levelledDiagnostics),
	hints: logtext.Hints{
		Gates: []string{": *** ", "collect2: "},
		Markers: []logtext.Marker{
			logtext.Starting("make", `make(?:\[\d+\])?: \*\*\* `),
			logtext.Always("collect2: "),
		},
		Trouble: []string{"no rule", "no target", "multiple def"},
	},
}

// position follows a file's name: ":41", ":41:7", ":41:7-9", "(41)", "(41,7)" or ":(41,7)-(42,9)".
const position = `(?::\d+(?:[:.]\d+(?:-\d+)?)?|:?\(\d+(?:, ?\d+)?\)(?:-\(\d+,\d+\))?)`

// diagnostics are the errors of compilers and linkers. The source file is
// context only: one missing header breaks whichever file comes first.
var diagnostics = []lineRule{
	newRule("rror:", `^(?:❌\s+)?(?P<context>\S.*?\.[A-Za-z]\w*)`+position+`: ?(?:fatal |syntax )?[Ee]rror:(?: \[GHC-\d+\]| \[-W.*\]$)?\s*(?P<message>.*)`, CompileError,
		"src/cart.c:41:7: error: 'total' undeclared"),
	newRule("internal compiler error", `^(?:(?P<context>\S+?)`+position+`: |[\w+]+: )?(?P<message>internal compiler error: .+)`, Crash,
		"cart.go:41: internal compiler error: out of fixed registers"),
	newRule("error: ", `^(?:[\w.-]+-)?(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|cc1|cc1plus|gfortran|<unknown>:0)(?:-[\d.]+)?: (?:fatal )?error: (?P<message>(?:un|no |[^l]\S*: ).+)`, CompileError,
		"gcc: error: unrecognized command-line option '-mcart'"),
	newRule(": error ", `^(?P<context>\S+\.[A-Za-z]\w*|[A-Z]+)(?:\([\d,]+\))? ?: error (?P<kind>[A-Z]+\d+)?: (?P<message>.*?)(?: \[\S+(?:proj|sln)\])?$`, CompileError,
		"/src/Shop.csproj : error NU1101: Unable to find package Cart. [/src/Shop.sln]"),
	newRule("error ", `^(?P<context>\S.*?\.\w+)(?:\([\d,]+\) ?:|:\d+:\d+ -) (?:fatal )?error (?P<kind>[A-Z]+\d+): (?P<message>.*?)(?: \[\S+proj\])?$`, CompileError,
		"src/cart.ts(41,7): error TS2304: Cannot find name 'total'."),
	newRule("undefined reference", `(?P<message>undefined reference to .+)`, CompileError,
		"cart.o:(.text+0x3e): undefined reference to `total'"),
	newRule("multiple definition", `(?P<message>multiple definition of [^;]+)`, CompileError,
		"cart.o:(.bss+0x0): multiple definition of `total'; main.o: first defined here"),
	newRule("ld", `^(?:\S*/)?ld(?:\.\w+)?: (?:error: )?(?P<message>(?:cannot find|library not found|framework not found|undefined symbol).+)`, CompileError,
		"/usr/bin/ld: cannot find -lssl"),
	newRule("Undefined symbols", `^Undefined symbols for architecture`, CompileError,
		"Undefined symbols for architecture arm64:"),
	newRule("CMake Error", `^CMake Error(?: at (?P<context>\S+?):\d+ \(\w+\))?:\s*(?P<message>.*)`, CompileError,
		"CMake Error: The source directory does not exist."),
	newRule("configure: error", `^configure: error: (?P<message>.+)`, CompileError,
		"configure: error: no acceptable C compiler found"),
	newRule("*** No ", `\*\*\* (?P<message>No (?:rule to make target|targets specified).+)`, ToolReport,
		"make: *** No rule to make target 'dist'.  Stop."),
	newRule("*** [", `^\S*make(?:\[\d+\])?: \*\*\* \[`, Summary, "make[2]: *** [Makefile:41: cart.o] Error 1"),
	newRule("error: ", `error: (?:ld returned|linker command failed|aborting due to|[Cc]ould not compile)`, Summary,
		"collect2: error: ld returned 1 exit status"),
}

// bareDiagnostics are diagnostics that need no error word: a position in a source file is enough.
var bareDiagnostics = []lineRule{
	newRule(".go:", `^(?:vet: )?(?P<context>\S+\.go):\d+:\d+: (?P<message>.+)`, CompileError, "./cart.go:41:7: undefined: total"),
	newRule(".java:", `^(?P<context>\S+\.java):\[\d+,\d+\] (?P<message>.+)`, CompileError, "/src/Cart.java:[41,7] cannot find symbol"),
	newRule(".kt:", `^e: (?P<context>\S+\.kts?):(?:\d+:\d+| \(\d+, \d+\):) (?P<message>.+)`, CompileError, "e: /src/Cart.kt:41:7 Unresolved reference: total"),
	newRule(".go:", `^(?P<context>\S+\.go):\d+: (?P<message>.*\b(?:undefined|redeclared|and not used|not enough arguments|too many arguments|syntax error|`+
		`cannot (?:use|convert|assign|refer)|invalid (?:operation|recursive|indirect)|missing return|in struct literal|copies lock|unkeyed fields|printf verb)\b.*)`,
		CompileError, "./cart.go:41: total redeclared in this block"),
	newRule("rl:", `^(?P<context>\S+\.[ehxy]rl):\d+(?::\d+)?: (?P<message>[a-z].+)`, CompileError, "src/cart.erl:41: function total/1 undefined"),
	newRule(".groovy: ", `^(?P<context>\S+\.groovy): -?\d+: (?P<message>.+)`, CompileError, "/src/Cart.groovy: 41: unable to resolve class Total"),
	newRule("hs:", `^(?P<context>\S+\.l?hs)`+position+`:(?P<message>)$`, CompileError, "src/Cart.hs:41:7:\n    Not in scope: 'total'"),
	newRule(":", `^(?P<context>\S+\.(?:tex|sty|cls)):\d+: (?P<message>[A-Z].+)`, CompileError, "./cart.tex:41: Undefined control sequence.").
		onlyIf(func(text string) bool { return lex.ContainsAny(text, ".tex:", ".sty:", ".cls:") }),
	newRule("): ", `^(?P<context>\S+\.tsx?) ?\(\d+,\d+\): (?P<message>[A-Z].+)`, CompileError, "src/cart.ts (41,7): Cannot find name 'total'. (2304)"),
}

// goDiagnostics is any line with a position, once the go command has named a package that does not build.
var goDiagnostics = []lineRule{
	newRule(".go:", `^(?P<context>\S+\.go):\d+: (?P<message>.+)`, CompileError, "cart.go:41: string is not a Till"),
}

// levelledDiagnostics is a diagnostic whose severity stands in the prefix, as sbt and Maven put it.
var levelledDiagnostics = []lineRule{
	newRule(":", `^(?P<context>\S+\.\w+)(?::\d+){1,2}: (?P<message>.+)`, CompileError, "/src/Cart.scala:41:7: not found: value total"),
}

func readDiagnostic(w *Window, i int) int {
	l := &w.Lines[i]
	positioned := startsWithPosition(l.Text)
	if l.Level == logtext.LevelWarning || ((l.Trouble || positioned) && isRemark(l)) {
		return i
	}
	var f *Finding
	if l.Trouble {
		f = match(diagnostics, l)
	}
	if f == nil && positioned {
		f = match(bareDiagnostics, l)
		if f == nil && l.Level >= logtext.LevelError {
			f = match(levelledDiagnostics, l)
		}
	}
	if f == nil && positioned && w.isBelowGoPackage(i) {
		f = match(goDiagnostics, l)
	}
	// Hspec lists a failed test below a position, and GHC used to put a warning there.
	if f == nil || (f.Message == "" && (strings.HasPrefix(w.text(i+1), "Warning") || matchIf(w.text(i+1), ") ", listItem) != nil)) {
		return i
	}
	// javac says which symbol only further down.
	for j := i + 1; j <= i+3 && strings.HasSuffix(f.Message, "cannot find symbol"); j++ {
		if label, symbol, _ := strings.Cut(w.text(j), ":"); strings.TrimSpace(label) == "symbol" {
			f.Message += ":" + symbol
			return w.emit(f, i, i, w.indentedAfter(j))
		}
	}
	end := w.claimListing(f, w.emitLine(f, i))
	if f.Form != Crash {
		return end
	}
	frames, last := w.readGCCBacktrace(end)
	f.Frames = frames
	return w.extend(f, end, last)
}

// isBelowGoPackage reports whether line i follows one such as "# example.com/shop/cart".
func (w *Window) isBelowGoPackage(i int) bool {
	name, ok := strings.CutPrefix(w.text(i-1), "# ")
	return ok && !strings.Contains(name, " ")
}

// startsWithPosition is a quick test that passes every line that starts with a place in a source file.
func startsWithPosition(text string) bool {
	field, rest := lex.FirstField(text)
	if field == "e:" || field == "vet:" {
		return true
	}
	_, extension, ok := strings.Cut(field, ".")
	if ok && (strings.HasSuffix(field, ":") || strings.HasPrefix(rest, " (")) {
		return true
	}
	for ; ok; _, extension, ok = strings.Cut(extension, ".") {
		after := extension[lex.Span(extension, lex.IsWordByte):]
		n := lex.Span(after, func(c byte) bool { return c == ':' || c == '(' || c == '[' })
		if n < len(after) && lex.IsDigit(after[n]) {
			return true
		}
	}
	return false
}

// remarkMarks are in what compilers print at a position that is no error: warnings, notes and optimisations.
var remarkMarks = []string{
	": warning:", ": warning ", ": Warning", ":Warning", ": note: ", ": remark: ", ": info: ", " - warning: ", " - information: ", ": In ", " required from ",
	": can inline ", ": inlining call ", " does not escape", " escapes to heap", ": moved to heap", ": leaking param",
}

func isRemark(l *logtext.Line) bool {
	return slices.ContainsFunc(remarkMarks, func(mark string) bool { return l.MayContain(mark) && strings.Contains(lex.Head(l.Text, 400), mark) })
}

// claimListing adds the source line and caret that compilers print below a diagnostic.
func (w *Window) claimListing(f *Finding, end int) int {
	for j := end; j < end+2 && w.free(j); j++ {
		if lex.All(w.text(j), func(c byte) bool { return c == '^' || c == '~' || c == ' ' }) {
			return w.extend(f, end, j+1)
		}
	}
	return end
}
