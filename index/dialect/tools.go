package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// tools reads the errors of build tools, document builders and interpreters that have no dialect of their own.
var tools = dialect{
	name:  "tool",
	read:  readToolError,
	rules: toolErrors.rules,
	hints: logtext.Hints{Trouble: []string{"unbound variable", "bad substitution", "operator expected", "requires ruby"}},
}

func readToolError(w *Window, i int) int {
	switch text := w.text(i); {
	case strings.HasPrefix(text, "Unable to find image '") && strings.HasSuffix(text, "' locally"):
		return w.claim(ignored, i, i+1) // Docker goes on to pull it
	case text == "* What went wrong:" && w.free(i+1):
		return w.readGradleFailure(i)
	}
	return w.applySet(toolErrors, i)
}

// readGradleFailure takes the innermost of the causes that Gradle nests, each after a ">". At the
// margin, cleaning takes that for a mail's quoting.
func (w *Window) readGradleFailure(i int) int {
	at := i + 1
	if lex.HasAnyPrefix(w.text(at), "Execution failed for task", "A problem occurred") && w.free(at+1) && !w.Lines[at+1].Gap {
		at++
	}
	for strings.HasPrefix(w.text(at+1), "> ") && w.Lines[at+1].Indent > w.Lines[at].Indent {
		at++
	}
	f := &Finding{Message: strings.TrimPrefix(w.text(at), "> "), Form: ToolReport}
	if remarkOn(f.Message) != nil || strings.HasPrefix(f.Message, "Compilation error") {
		f.Form = Summary
	}
	return w.emit(f, i, at, w.indentedAfter(at))
}

var toolErrors = newRuleSet(
	// Gradle, Ant, Ninja, Xcode, Bazel, Rake, Cargo, Docker and Meson
	opening("Task :|> Task :|:", `^(?:> )?(?:Task )?(?P<message>:\S+ FAILED)$`, Summary, ":shop:test FAILED"),
	opening("BUILD FAILED", `^BUILD FAILED$`, ToolReport, "BUILD FAILED\n/src/build.xml:41: Unable to delete directory").above(1, `^\S+\.xml:\d+: (?P<message>.+)`),
	opening("FAILURE: Build |FAILED: Build did NOT|ninja: build stopped|** BUILD FAILED|** TEST FAILED", ``, Summary, "FAILURE: Build failed with an exception."),
	newRule("/BUILD", `^\S+/BUILD(?:\.bazel)?:\d+:\d+: (?P<message>.+ failed):? \(Exit \d+\)`, Summary, "/src/shop/BUILD:3:10: Compiling shop/cart.cc failed: (Exit 1): gcc failed"),
	opening("rake aborted!", `^rake aborted!$`, ToolReport, "rake aborted!\nDon't know how to build task 'cart'").above(1, nextLine),
	opening("error: test failed, to rerun|error: build failed", ``, Summary, "error: test failed, to rerun pass `--lib`"),
	opening("The command '", `returned a non-zero code`, Summary, "The command '/bin/sh -c make' returned a non-zero code: 2"),
	newRule("meson.build:", `^\S*meson\.build:\d+:\d+: ERROR: (?P<message>.+)`, CompileError, `meson.build:41:0: ERROR: Dependency "cart" not found`),

	// Compilers with a layout of their own: OCaml, Scala 3, Clojure, webpack, xcpretty and Elixir
	opening(`File "`, `^File "(?P<context>[^"]+)", lines? [\d-]+(?:, characters [\d-]+)?:$`, CompileError, "File \"cart.ml\", line 41, characters 2-7:\nError: Unbound value total").
		above(8, `^Error(?: \(.*?\))?: (?P<message>.+)`),
	opening("-- ", `^-- (?:\[E\d+\] )?[\w ]*Error: (?P<context>\S+\.scala):\d+`, CompileError, "-- [E006] Not Found Error: Cart.scala:41:7 ---\n41 |  total\n   |  ^^^^^\n   |  Not found: total").
		above(6, `^\|? *(?P<message>[A-Za-z].+)`),
	opening("Syntax error |Execution error ", `^\w+ error .*at \(?\S+.*\)\.$`, CompileError, "Syntax error compiling at (cart.clj:41:7).\nUnable to resolve symbol: total").above(1, nextLine),
	opening("Module not found: ", `^Module not found: (?:Error: )?(?P<message>.+)`, CompileError, "Module not found: Error: Can't resolve './cart' in '/src'"),
	opening("❌ ", `^❌ +(?P<context>/\S+?):\d+:\d+: (?P<message>.+)`, CompileError, "❌  /src/Cart.swift:41:7: use of unresolved identifier 'total'"),
	opening("== Compilation error |===> Compil", `^==.* (?:error|failed)`, Summary, "== Compilation error in file lib/cart.ex =="),

	// Documents: TeX, Sphinx, Jekyll and R's checks
	opening("! Emergency stop|!  ==> Fatal error|Execution halted", ``, Summary, "! Emergency stop."),
	opening("! ", `^! (?P<message>(?:\w+ (?:\S+ )?[Ee]rror|Undefined|Missing|Extra|Misplaced|Illegal|Too many|Paragraph ended|File ended|I can't|Font|TeX capacity|Argument of|Double)\b.+)`,
		CompileError, "! LaTeX Error: File `cart.sty' not found."),
	opening("Warning, treated as error:|Extension error|Sphinx error:|Configuration error:", `^[\w ,]+(?: \(\S+\))?:$`, ToolReport,
		"Warning, treated as error:\n/docs/cart.rst:41:Unknown target name: \"total\".").above(1, `^(?:\S+:\d+: ?)?(?P<message>.+)`),
	opening("Liquid Exception: |Conversion error: |Dependency Error: ", ``, ToolReport, "Liquid Exception: Unknown tag 'cart' in index.html"),
	opening("* checking ", `^\* checking (?:tests|examples) \.\.\..*ERROR$`, Summary, "* checking tests ... ERROR"),
	opening("* checking ", `^\* checking (?P<context>.+) \.\.\..* (?:ERROR|WARNING)$`, ToolReport,
		"* checking for missing documentation entries ... WARNING\nUndocumented code objects:\n  'total'").above(1, nextLine),

	// Interpreters: R, Perl, Lua, shells, PowerShell, Vim, Emacs and Erlang
	opening("Error in ", `^Error in (?P<context>[\w.:$]+)\(.*\) :(?P<message>.+)`, Exception, "Error in library(cart) : there is no package called 'cart'"),
	opening("Error in ", `^Error in (?P<context>[\w.:$]+)\(.* :$`, Exception, "Error in library(cart) :\n  there is no package called 'cart'").above(1, nextLine),
	opening("Can't locate ", `^(?P<message>Can't locate \S+ in @INC)`, MissingDependency, "Can't locate Shop/Cart.pm in @INC (@INC contains: /etc/perl) at till.pl line 4."),
	opening("BEGIN failed--|Compilation failed in require|Dubious, test returned |# Looks like you", `failed|returned|exited`, Summary, "BEGIN failed--compilation aborted at till.pl line 4."),
	opening("Global symbol |Undefined subroutine |syntax error at |Bareword \"|Can't call method |Can't locate object |Can't use |Died at |Missing right curly",
		` at \S+ line \d+`, CompileError, `Global symbol "$total" requires explicit package name at till.pl line 41.`),
	opening("lua|/usr/bin/lua|/usr/local/bin/lua", `^\S*lua(?:jit|c|[\d.]+)?: (?P<context>\S+):\d+: (?P<message>.+)`, Exception, "lua5.4: cart.lua:41: attempt to index a nil value"),
	newRule(": line ", `(?:^|\.\.\. )(?P<context>\S+): line \d+: (?P<message>.*(?:unbound variable|syntax error|unexpected EOF|bad substitution|operator expected).*)`, ErrorLine,
		"./till.sh: line 41: TOTAL: unbound variable"),
	newRule(" : ", `^(?P<context>\S+) : (?P<message>.+)`, Exception, "Get-Item : Cannot find path 'cart'.\nAt line:1 char:1").above(3, `^At .+:\d+ char:\d+$`),
	opening("Error detected while processing ", `^Error detected while processing (?P<context>.+):$`, Exception,
		"Error detected while processing cart.vim:\nline   41:\nE117: Unknown function: Total").above(2, `^(?P<kind>E\d+): (?P<message>.+)`),
	opening("Debugger entered--Lisp error: ", `: (?P<message>.+)`, Exception, "Debugger entered--Lisp error: (void-function cart-total)"),
	opening("escript: exception |** exception |{\"init terminating in do_boot\"", ``, Crash, "escript: exception error: undefined function cart:total/1"),

	opening("=ERROR REPORT=|=CRASH REPORT=", `^=\w+ REPORT=`, ErrorLine, "=ERROR REPORT==== 3-Feb-2025::10:15:02 ===\n** Generic server cart terminating").above(1, `^[* ]*(?P<message>.+)`),

	// A command that was called wrongly
	opening("Unknown |Unrecognized |Illegal |unknown |unrecognized |flag provided but not defined",
		`^(?:\w+ (?:option|switch|flag|command|argument|shorthand flag)s?:? ['"-]|flag provided)`, ErrorLine, "unknown flag: --cart"),

	// Checks in native programs: glog and Valgrind
	newRule("Check failed: ", `(?P<message>Check failed: .+)`, Crash, "Check failed: total > 0 (0 vs. 0)"),
	opening("==", `^==\d+== (?P<message>Invalid (?:read|write|free).*|Conditional jump or move .+|Use of uninitialised .+|[1-9].* are definitely lost)`, ToolReport,
		"==41== Invalid read of size 4"),

	// Dependency solvers: Bundler, RubyGems, Composer, Go, CocoaPods, Cabal, Stack, cpanm, pub, Conda and LuaRocks
	opening("Bundler could not find |Could not find compatible versions|Your Ruby version is |Your bundle is locked to ", ``, MissingDependency,
		`Bundler could not find compatible versions for gem "cart":`),
	newRule(" requires ", `^\S+ requires (?i:ruby(?:gems)?) version `, MissingDependency, "cart-2.0.0 requires ruby version >= 3.1"),
	opening("[", `^\[(?:\w+\\)*(?P<kind>\w+Exception)\]$`, Exception, "[RuntimeException]\nThe file could not be downloaded").above(1, nextLine),
	opening("package |can't load package: ", `^(?:can't load package: )?package \S+: (?P<message>(?:cannot find|unrecognized import|no buildable|no Go files|code in directory).+)`, MissingDependency,
		`package example.com/cart: unrecognized import path "example.com/cart"`),
	opening("Could not find ", ` in (?:any of the sources|locally installed gems)`, MissingDependency, "Could not find cart-2.0.0 in any of the sources"),
	opening("Problem 1", `^Problem 1$`, MissingDependency, "Problem 1\n  - shop/cart 2.0 requires php ^8.2 -> your php version does not satisfy that requirement.").above(1, `^(?:- )?(?P<message>.+)`),
	opening("[!] ", `^\[!\] (?P<message>(?:Unable|CocoaPods could|Error|Invalid|The .* did not pass|.* did not pass validation|No |Failed|Couldn't).*)`, ToolReport,
		"[!] Unable to find a specification for `Cart`"),
	opening("cabal: |cabal.exe: |setup: |Setup: ", `^\S+ (?P<message>(?:Could|Encountered missing|At least the following|Missing dep|The program|can't find).+)`, MissingDependency,
		"cabal: Could not resolve dependencies:"),
	opening("In the dependencies for ", `:$`, MissingDependency, "In the dependencies for shop-1.0:\n    cart needed, but the stack configuration has no specified version"),
	opening("! ", `^! (?P<message>(?:Installing .+ failed|Couldn't find module|Configure failed for).*?)(?:\. See .*)?$`, MissingDependency, "! Couldn't find module or a distribution Shop::Cart"),
	opening("Because |So, because ", `version solving failed`, MissingDependency, "Because shop depends on cart ^9.0.0 which doesn't match any versions, version solving failed."),
	opening("ResolvePackageNotFound:|Error: No results matching query", ``, MissingDependency, "ResolvePackageNotFound:\n  - cart=9.0"),

	// JavaScript's task runners
	opening("Warning: ", `^Warning: (?P<message>Task ".+" failed)\.`, Summary, `Warning: Task "eslint:src" failed. Use --force to continue.`),
	opening("Warning: ", `^Warning: (?P<message>.+) Use --force to continue`, ToolReport, "Warning: Unable to read \"cart.json\" file. Use --force to continue."),
	opening("Aborted due to warnings|error Command failed with exit code|ELIFECYCLE ", ``, Summary, "error Command failed with exit code 1."),
	opening("✖ |Found ", `^(?:✖ \d+ problems? \([1-9]|Found [1-9]\d* (?:errors?|diagnostics?)\b)`, Summary, "✖ 3 problems (3 errors, 0 warnings)"),

	// A job that its CI system stopped
	opening("RUN END |PRE-RUN END |POST-RUN END ", `^(?P<message>\S+ END RESULT_(?:TIMED_OUT|UNREACHABLE|ABORTED)): \[\w+ : (?P<context>[^@]+)`, ToolReport,
		"RUN END RESULT_TIMED_OUT: [untrusted : example.org/jobs/run.yaml@main]"),
	opening("No output has been received in the last |The job exceeded the maximum |The log length has exceeded |Too long with no output|The job running on runner ",
		`received|exceeded`, ToolReport, "No output has been received in the last 10m0s, this potentially indicates a stalled build"),
)
