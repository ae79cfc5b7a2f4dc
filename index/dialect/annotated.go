package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

// annotated reads diagnostics in the style of rustc, which Ruff, ty, uv and many other tools share: a message
// above an annotated listing, or above a chain of causes.
var annotated = dialect{name: signature.DialectCompiler, read: readAnnotated}

var (
	// "error[E0425]: message", "warning[unused-import]: message" or "error: lint:unused-import: message"
	codedMessage = regexp.MustCompile(`^(error|warning)(?:\[([\w:/-]+)\]:?|: lint:([\w-]+):) (.+)`)
	// "F401 [*] message"
	ruleMessage = regexp.MustCompile(`^([A-Z]+\d{3,4}|[a-z]+(?:-[a-z]+)+):? (\[\*\] )?(.+)`)
	// listingRow is a position, a line of source, its underlining, or a note on it.
	listingRow = regexp.MustCompile(`^(?:--> |::: |\d* *[|│]|\d+ +[-+~] |\.\.\.$|= (?:note|help):|(?:help|note|info): )`)
)

func readAnnotated(w *Window, i int) int {
	if f := w.listedDiagnostic(i); f != nil {
		end := i + 1
		if file, ok := strings.CutPrefix(w.text(end), "--> "); ok {
			f.Context, _, _ = strings.Cut(file, ":")
		}
		for listingRow.MatchString(lex.Head(w.text(end), 40)) {
			end++
		}
		return w.emit(f, i, i, end)
	}
	if lex.HasAnyPrefix(w.text(i), "error: ", "Error: ", "× ") {
		return w.readCauses(i)
	}
	return i
}

func (w *Window) listedDiagnostic(i int) *Finding {
	text, listed := w.text(i), strings.HasPrefix(w.text(i+1), "--> ")
	if lex.HasAnyPrefix(text, "error[", "warning[", "error: lint:", "warning: lint:") {
		if m := matchIf(text, "", codedMessage); m != nil {
			return &Finding{Kind: m[2] + m[3], Message: m[4], Form: CompileError, Warning: m[1] == "warning"}
		}
	}
	if message, ok := strings.CutPrefix(text, "error: "); ok && listed {
		return &Finding{Message: message, Form: CompileError}
	}
	if listed || strings.Contains(lex.Head(text, 14), " [*] ") {
		if m := matchIf(text, "", ruleMessage); m != nil {
			return &Finding{Kind: m[1], Message: m[3], Form: ToolReport}
		}
	}
	return nil
}

// readCauses reads an error and its causes, as anyhow, Cargo and miette print them. The last cause
// is often the system's own, such as "Permission denied", so the message has the one before it too.
func (w *Window) readCauses(i int) int {
	_, outer := lex.FirstField(w.text(i))
	var inner string
	at, end := i, i+1
	for w.free(end) {
		text := w.text(end)
		cause, ok := cutCause(text)
		if !ok {
			break
		}
		start := end
		if cause == "" { // the causes are listed below
			start = w.indentedAfter(end) - 1
			if start == end {
				break
			}
			cause = strings.TrimPrefix(strings.TrimLeft(w.text(start), "0123456789"), ": ")
		}
		if inner != "" {
			outer = inner
		}
		end = w.indentedAfter(start)
		for strings.HasPrefix(w.text(end), "│") {
			end++
		}
		inner, at = cause+" "+strings.ReplaceAll(w.join(start+1, end), "│", ""), start
	}
	if inner == "" {
		return i
	}
	message := strings.TrimRight(strings.TrimSpace(outer), ":.") + ": " + inner
	return w.emit(&Finding{Dialect: tools.name, Message: message, Form: ToolReport}, i, at, end)
}

func cutCause(text string) (string, bool) {
	for _, mark := range []string{"Caused by:", "├─▶", "╰─▶", "cause: "} {
		if cause, ok := strings.CutPrefix(text, mark); ok {
			return strings.TrimSpace(cause), true
		}
	}
	return "", false
}
