package dialect

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

// linters reads what linters, formatters, link checkers and coverage gates object to.
var linters = dialect{
	name:  signature.DialectCompiler,
	read:  readLint,
	rules: slices.Concat(positionedLints, lints.rules),
	hints: logtext.Hints{Trouble: []string{"(severity: "}},
}

// positionedLints start with a place in a file. A line alone does not make a lint, since programs log theirs.
var positionedLints = []lineRule{
	newRule(".rb:", `^(?P<context>\S+):\d+:\d+: [CWEF]: (?:\[Correctable\] )?(?P<message>.+)`, ToolReport, "cart.rb:41:1: C: Style/Next: Use next to skip iteration."),
	newRule(":", `^(?P<context>\S+\.\w+): ?\d+(?::\d+)?:? \[?(?P<kind>[A-Z]{1,5}\d{3,4})(?:[:/ ]|\(\S+\))\s*(?:\[\*\] )?(?P<message>.+)`, ToolReport,
		"cart.py:41:1: F401 'os' imported but unused").onlyIf(hasRuleCode),
	newRule(": line ", `^(?P<context>\S+\.\w+): line \d+, col \d+, (?P<message>.+)`, ToolReport, "cart.js: line 41, col 7, Missing semicolon."),
	newRule(" [", `^(?P<context>\S+\.\w+):\d+(?::\d+)? \[[EW]\] (?P<message>.+)`, ToolReport, "cart.scss:41 [W] ZeroUnit: `0px` should be written without units"),
	newRule("]: ", `^(?P<context>\S+\.\w+)\[\d+, \d+\]: (?P<message>.+)`, ToolReport, "src/cart.ts[41, 7]: Missing semicolon"),
	newRule("] [", `^(?P<context>\S+\.\w+):\d+: +(?P<message>.+\S) +\[[\w/+]+\] \[\d\]$`, ToolReport, "cart.cc:41:  Missing space before {  [whitespace/braces] [5]"),
	newRule(":", `^(?P<context>[^\s:]+\.[A-Za-z]\w*):\d+:\d+(?:-\d+)?(?::| -) (?P<message>[^\s\d].* .+)`, ToolReport, "cart.lua:41:7: unused variable 'total'").onlyIf(hasColumn),
}

// hasRuleCode looks for the "F401" of a linter's rule.
func hasRuleCode(text string) bool {
	for i := 0; i+4 <= len(text); i++ {
		if lex.IsUpper(text[i]) && lex.All(text[i+1:i+4], lex.IsDigit) {
			return true
		}
	}
	return false
}

// hasColumn reports whether a text's first colon starts a line and a column, such as ":41:7".
func hasColumn(text string) bool {
	_, line, _ := strings.Cut(text, ":")
	column, ok := strings.CutPrefix(line[lex.Span(line, lex.IsDigit):], ":")
	return ok && column != "" && lex.IsDigit(column[0])
}

var lints = newRuleSet(
	// Listed below a file's name: ESLint, stylelint, XO, remark, yamllint, PHP_CodeSniffer, Pylint and CoffeeLint
	newRule(" error ", `^\d+:\d+\s+error\s+(?P<message>.+)`, ToolReport, "41:7  error  'total' is not defined  no-undef").numbered(),
	newRule("✖", `^\d+:\d+\s+✖\s+(?P<message>.+)`, ToolReport, "41:7  ✖  Unexpected empty block").numbered(),
	opening("✖ ", `^✖ +\d+:\d+ +(?P<message>.+)`, ToolReport, "✖  41:7  Missing trailing comma"),
	newRule("remark-lint", `^\d+:\d+\S*\s+warning\s+(?P<message>.+)`, Mention, "41:1-41:9  warning  Incorrect list-item indent  list-item-indent  remark-lint").numbered(),
	newRule("| ERROR", `^\d+ \| ERROR +\| (?:\[.\] )?(?P<message>.+)`, ToolReport, "41 | ERROR | [x] Missing file doc comment").numbered(),
	opening("C:|R:|W:|E:|F:", `^[CRWEF]: *\d+, *\d+: (?P<message>.+)`, ToolReport, "W: 41, 7: Unused variable 'total' (unused-variable)"),
	opening("✗ #", `^✗ #\d+(?:-\d+)?: (?P<message>.+)`, ToolReport, "✗ #41: Line exceeds maximum allowed length."),
	opening("Line ", `^Line +(?P<context>\S+\.php)`, ToolReport, "Line   src/Cart.php\n------ -----\n41     Undefined variable: $total").above(2, `^:?\d+ +(?P<message>.+)`),

	// HLint, SwiftLint, ShellCheck, Dart, Flow, Credo, Perl::Critic and pre-commit
	newRule("hs:", `^(?P<context>\S+\.l?hs)`+position+`: (?:Warning|Suggestion): (?P<message>.+)`, ToolReport, "Cart.hs:41:7: Warning: Redundant bracket\nFound:").above(1, `^Found:?$`),
	newRule(" Violation: ", `^(?P<context>\S+\.swift)`+position+`: warning: (?P<message>.+)`, Mention, "Cart.swift:41:7: warning: Colon Violation: Colons should be next to the identifier"),
	opening("In ", `^In (?P<context>.+) line \d+:$`, ToolReport, "In cart.sh line 41:\necho $total\n     ^----^ SC2086 (info): Double quote to prevent globbing.").
		above(2, `^\^[-^]* (?P<kind>SC\d+)(?: \(\w+\))?: (?P<message>.+)`),
	opening("error • |warning • |info • |lint • ", `^\w+ • (?P<message>.+?)(?: •| at) (?P<context>\S+):\d+:\d+ • `, ToolReport,
		"error • Undefined name 'total' • lib/cart.dart:41:7 • undefined_identifier"),
	opening("error - |warning - |info - ", `^\w+ - (?P<context>\S+\.dart):\d+:\d+ - (?P<message>.+)`, ToolReport, "error - lib/cart.dart:41:7 - Undefined name 'total'. - undefined_identifier"),
	opening("Error -|Error ┈", `^Error [-┈]+ (?P<context>\S+):\d+:\d+$`, ToolReport, "Error ------- src/cart.js:41:7\n\nCannot resolve name `total`.").above(1, nextLine),
	opening("┃ [", `^┃ \[[CDFRW]\] \S+ (?P<message>.+)`, ToolReport, "┃ [R] → Modules should have a @moduledoc tag."),
	newRule("(Severity: ", `^(?:\S+: )?(?P<message>.+) at line \d+, column \d+\..*\(Severity: \d\)$`, ToolReport,
		"Bareword file handle opened at line 41, column 7.  See page 202.  (Severity: 5)"),
	newRule("...Failed", `^(?P<message>.+?)\.{3,}Failed$`, Summary, "trim trailing whitespace.........Failed"),

	// Formatters
	opening("would reformat |Would reformat: ", `^(?P<message>.ould reformat):? (?P<context>\S+)`, ToolReport, "would reformat src/cart.py"),
	opening("Diff in ", `^Diff in \S+(?: at line |:)\d+:$`, ToolReport, "Diff in /src/cart.rs at line 41:"),
	opening("diff ", `^diff (?:-u )?\S+(?:\.go\.orig | gofmt/)\S+$`, ToolReport, "diff -u cart.go.orig cart.go"),
	opening("Code style issues found", `^Code style issues found`, ToolReport, "Code style issues found in 2 files. Run Prettier with --write to fix."),

	// Link checkers: HTMLProofer, awesome_bot, markdown-link-check, lychee, Sphinx and broken-link-checker
	opening("* ", `^\* +(?P<message>(?:External link \S+ failed|internally linking to|internal (?:image|script) \S+ does not|linking to internal hash|image \S+ does not have|`+
		`trying to find hash|anchor has no href).*)`, ToolReport, "*  internally linking to /cart, which does not exist (line 41)"),
	opening("* At ", `^\* At (?P<context>\S+):\d+:$`, ToolReport, "* At ./site/index.html:41:\n\n  internally linking to /cart, which does not exist").above(1, nextLine),
	opening("Issues :-(", `^Issues :-\($`, ToolReport, "Issues :-(\n> Links\n  1. [L041] 404 https://example.com/cart").above(4, `^\d+\. (?:\[L\d+\] +)?(?P<message>.+)`),
	opening("[✖] |✗ [|[40|[41|[50|├─BROKEN─", `^(?:\[✖\]|(?:✗ )?\[\w{3}\]|├─BROKEN─) https?://`, ToolReport, "[✖] https://example.com/cart → Status: 404"),
	newRule(") broken ", `^\(.*line +\d+\) (?P<message>broken +\S+.*)`, ToolReport, "(index: line 41) broken    https://example.com/cart - 404 Client Error").startingWith("("),

	// Coverage gates
	opening("Jest: |Coverage |Line coverage |Branch coverage |Rule violated for |Required test coverage ",
		`(?i)coverage.*(?:not met|does not meet|is below|is less than|not reached|has dropped)|^Rule violated for`, ToolReport,
		`Jest: "global" coverage threshold for lines (90%) not met: 84%`),
)

func readLint(w *Window, i int) int {
	l := &w.Lines[i]
	if lex.HasAnyPrefix(l.Text, "Linting '", "Linting Swift files", "Done linting! ") { // SwiftLint's progress
		return w.claim(ignored, i, i+1)
	}
	if l.Level != logtext.LevelWarning && startsWithPosition(l.Text) && !isRemark(l) {
		if f := match(positionedLints, l); f != nil && !lex.IsHostEnding(lex.AfterLast(f.Context, ".")) {
			return w.claimListing(f, w.emitLine(f, i))
		}
	}
	return w.applySet(lints, i)
}
