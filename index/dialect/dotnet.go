package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

const (
	dialectDotNet = "dotnet"
	innerTraceEnd = "--- End of inner"
)

var (
	dotNetFrame = regexp.MustCompile("^([A-Za-z_][\\w.`<>+\\[\\],$|]*\\.[\\w`<>\\[\\],$|]+) ?\\([^()]*\\)(?: \\[0x\\w+\\])?(?: in \\S.*?:(?:line )?\\d+)?")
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
		Name:    strings.Join(parts[max(len(parts)-2, 0):], "."),
		Library: lex.HasAnyPrefix(m[1], "System.", "Microsoft.", "Xunit.", "NUnit."),
	}}, len(m[0])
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
