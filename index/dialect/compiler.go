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
	rules: slices.Concat(diagnostics, bareDiagnostics, levelledDiagnostics),
	hints: logtext.Hints{
		Gates: []string{": *** ", "collect2: "},
		Markers: []logtext.Marker{
			logtext.Starting("make", `make(?:\[\d+\])?: \*\*\* `),
			logtext.Always("collect2: "),
		},
		Trouble: []string{"no rule", "no target", "multiple def"},
	},
}

// diagnostics are the errors of compilers and linkers. The source file is
// context only: one missing header breaks whichever file comes first.
var diagnostics = []lineRule{
	newRule("rror:", `^(?P<context>\S.*?\.\w+)(?::\d+){1,2}: (?:fatal )?[Ee]rror:\s*(?P<message>.*)`, CompileError,
		"src/cart.c:41:7: error: 'total' undeclared"),
	newRule("error ", `^(?P<context>\S.*?\.\w+)(?:\([\d,]+\) ?:|:\d+:\d+ -) (?:fatal )?error (?P<kind>[A-Z]+\d+): (?P<message>.*?)(?: \[\S+proj\])?$`, CompileError,
		"src/cart.ts(41,7): error TS2304: Cannot find name 'total'."),
	newRule("error[", `^error\[(?P<kind>E\d+)\]: (?P<message>.+)`, CompileError,
		"error[E0425]: cannot find value `total` in this scope"),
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
	newRule(".py:", `^(?P<context>\S+\.py):\d+:\d+: (?P<kind>[A-Z]+\d+):? (?P<message>.+)`, ToolReport, "cart.py:41:1: F401 'os' imported but unused"),
	newRule(": ", `^(?P<context>\S+\.rb):\d+:\d+: [CWEF]: (?P<message>.+)`, ToolReport, "cart.rb:41:1: C: Style/Next: Use next to skip iteration."),
	newRule(" error ", `^\d+:\d+\s+error\s+(?P<message>.+)`, ToolReport, "41:7  error  'total' is not defined  no-undef"),
	newRule("✖", `^\d+:\d+\s+✖\s+(?P<message>.+)`, ToolReport, "41:7  ✖  Unexpected empty block"),
}

// levelledDiagnostics is a diagnostic whose severity stands in the prefix, as sbt and Maven put it.
var levelledDiagnostics = []lineRule{
	newRule(":", `^(?P<context>\S+\.\w+)(?::\d+){1,2}: (?P<message>.+)`, CompileError, "/src/Cart.scala:41:7: not found: value total"),
}

func readDiagnostic(w *Window, i int) int {
	l := &w.Lines[i]
	if l.Level == logtext.LevelWarning || (l.Trouble && lex.ContainsAny(l.Text, ": warning: ", ": note: ")) {
		return i
	}
	var f *Finding
	if l.Trouble {
		f = match(diagnostics, l.Text)
	}
	if field, _ := lex.FirstField(l.Text); f == nil && strings.Contains(field, ":") && (lex.Any(field, lex.IsDigit) || field == "e:" || field == "vet:") {
		f = match(bareDiagnostics, l.Text)
		if f == nil && l.Level >= logtext.LevelError {
			f = match(levelledDiagnostics, l.Text)
		}
	}
	if f == nil {
		return i
	}
	// javac says which symbol only further down.
	for j := i + 1; j <= i+3 && strings.HasSuffix(f.Message, "cannot find symbol"); j++ {
		if label, symbol, _ := strings.Cut(w.text(j), ":"); strings.TrimSpace(label) == "symbol" {
			f.Message += ":" + symbol
			return w.emit(f, i, i, w.indentedAfter(j))
		}
	}
	return w.claimListing(f, w.emitLine(f, i))
}

// claimListing adds the source line and caret that compilers print below a diagnostic.
func (w *Window) claimListing(f *Finding, end int) int {
	for j := end; j < end+2 && w.free(j); j++ {
		if lex.All(w.text(j), func(c byte) bool { return c == '^' || c == '~' || c == ' ' }) {
			f.Span.Include(w.Lines[j].Number, w.Lines[j].LastNumber)
			return w.claim(f, end, j+1)
		}
	}
	return end
}
