package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

const (
	dialectDotNet = "dotnet"
	innerTraceEnd = "--- End of inner"
)

var (
	dotNetFrame = regexp.MustCompile("^([A-Za-z_][\\w.`<>+\\[\\],$|]*\\.[\\w`<>\\[\\],$|]+) ?\\([^()]*\\)(?: \\[0x\\w+\\])?" +
		`(?: (?:[^()]|\(x86\))+?\.\w+(?: içinde)?: ?\pL+ \d+\.?| in \S.*?:(?:line )?\d+)?`)
	// stateMachine is how async methods and lambdas appear: "<SendAsync>d__12.MoveNext".
	stateMachine = regexp.MustCompile(`(?:<>c\w*\.)?<(\w+)>[a-z]__[\w|]+(?:\.MoveNext)?`)
)

// parseDotNetFrame reads "Shop.Cart.Add(Item item) in /src/Cart.cs:line 41" and
// returns its length, or 0.
func parseDotNetFrame(call string) (atFrame, int) {
	m := matchIf(call, "(", dotNetFrame)
	if m == nil || !lex.Any(m[1], lex.IsUpper) {
		return atFrame{}, 0
	}
	parts := strings.Split(stateMachine.ReplaceAllString(strings.ReplaceAll(m[1], "..", "."), "$1"), ".")
	return atFrame{dialect: dialectDotNet, Frame: signature.Frame{
		Name:    withoutSerials(strings.Join(parts[max(len(parts)-2, 0):], ".")),
		Library: lex.HasAnyPrefix(m[1], "System.", "Microsoft.", "Xunit.", "NUnit.", "Castle.Proxies.", "Castle.DynamicProxy.", "OpenQA.Selenium."),
	}}, len(m[0])
}

// translatedAt holds the words for "at" in the languages that .NET is translated to.
var translatedAt = []string{
	"bei ", "à ", "en ", "em ", "in ", "v ", "w ", "в ", "konum: ", "場所 ", "在 ", "於 ", "위치: ",
	"bij ", "vid ", "ved ", "kohteessa ", "a következő helyen: ", "σε ", "عند ", "ב- ",
}

var translatedFrames = lex.NewPrefixSet(translatedAt...)

// translatedDotNet reads .NET's traces in those languages. It is apart from atFrames so that
// only the lines with its own gates are searched for its many markers.
var translatedDotNet = dialect{
	read: func(w *Window, i int) int {
		if !translatedFrames.Starts(w.text(i)) {
			return i
		}
		return w.readTrace(i)
	},
	hints: translatedHints(),
}

func translatedHints() logtext.Hints {
	h := logtext.Hints{
		Gates:      []string{".cs:", ".vb:", ".cs içinde"},
		StartsLine: func(text string) bool { _, ok := parseTranslatedFrame(text); return ok },
		Wrapped: func(text, next string) (wrapped, ok bool) {
			_, whole := parseTranslatedFrame(text)
			_, joined := parseTranslatedFrame(text + " " + next)
			return !whole, joined && !whole
		},
	}
	for _, at := range translatedAt {
		h.Gates, h.Escaped = append(h.Gates, ") "+at), append(h.Escaped, `\n   `+at)
		h.Markers = append(h.Markers, logtext.Marker{Start: at, Length: func(s string) int { frame, _ := parseTranslatedFrame(s); return len(frame.Text) }})
	}
	return h
}

// parseTranslatedFrame reads "bei Shop.Cart.Add(Item item) in C:\Cart.cs:Zeile 41.". Such words start sentences
// too, so the call must start with a capital, and be followed by its file or by nothing but more of the trace.
func parseTranslatedFrame(text string) (atFrame, bool) {
	i := slices.IndexFunc(translatedAt, func(at string) bool { return strings.HasPrefix(text, at) })
	if i < 0 {
		return atFrame{}, false
	}
	call := lex.Head(text[len(translatedAt[i]):], 1000)
	name, _, _ := strings.Cut(call, "(")
	if name == "" || !lex.IsUpper(name[0]) || strings.Contains(name, " ") {
		return atFrame{}, false
	}
	frame, n := parseDotNetFrame(call)
	frame.Text = text[:len(translatedAt[i])+n]
	rest := lex.SkipSpace(call[n:])
	return frame, n > 0 && (call[n-1] != ')' || rest == "" || lex.HasAnyPrefix(rest, translatedAt[i], "---"))
}

// isTraceDivider recognises "--- End of inner exception stack trace ---" in any language.
func isTraceDivider(text string) bool {
	return strings.HasPrefix(text, "--- ") && strings.HasSuffix(text, "---") && !strings.HasSuffix(text, "----")
}

// innerException follows .NET's "Outer: message ---> Inner: message" to its end.
func innerException(kind, message string) (innerKind, innerMessage string) {
	if at := strings.LastIndex(message, "---> "); at >= 0 {
		if k, m, ok := findException(message[at+len("---> "):]); ok {
			return k, m
		}
	}
	return kind, message
}
