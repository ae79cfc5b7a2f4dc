package dialect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var (
	// gomegaValue is the type that Gomega prints before a value: "<*errors.errorString | 0xc000a41f20>: ".
	gomegaValue = regexp.MustCompile(`^<([^<>]+)>: ?`)
	// errorField holds an error's text in the dump of its fields.
	errorField = regexp.MustCompile(`\b(?:s|msg|Message): "(.+?)"(?:,|}|$)`)
	// gomegaPreambles start the lines that Gomega itself prints above an error.
	gomegaPreambles = []string{
		"Timed out after ", "Failed after ", "Context was cancelled", "Told to stop trying", "The function passed to ", "The matcher passed to ",
		"Unexpected error:", "Expected success, but got an error:", "Expected error:", "Unexpected non-nil/non-zero ",
	}
)

// gomegaMessage returns what a failed assertion says, and the index of the line that says it. Of an
// unexpected error that is its text, after the description that the test's author gave.
func gomegaMessage(lines []logtext.Line) (message string, at int) {
	var words, description []string
	for i := range lines {
		text := ginkgoState.ReplaceAllLiteralString(lex.Head(lines[i].Text, 2000), "")
		if m := gomegaValue.FindStringSubmatch(text); m != nil {
			if reason, line := errorText(lines[i:]); reason != "" && isUnexpectedError(m[1], lines, i) {
				return strings.Join(append(description, reason), ": "), i + line
			}
			text = text[len(m[0]):]
		}
		if strings.HasPrefix(text, "At one point, however") {
			break
		}
		if !strings.HasPrefix(text, "The function passed to ") {
			words = append(words, text)
		}
		if text != "" && text != "Expected" && !lex.HasAnyPrefix(text, gomegaPreambles...) {
			description = append(description, strings.TrimSuffix(text, ":"))
		}
	}
	return strings.TrimSpace(strings.Join(words, " ")), 0
}

// isUnexpectedError reports whether the value on line i is an error where the test wanted none.
func isUnexpectedError(valueType string, lines []logtext.Line, i int) bool {
	if i > 0 && strings.HasSuffix(lines[i-1].Text, "error:") {
		return true
	}
	return strings.Contains(strings.ToLower(valueType), "err") && lines[len(lines)-1].Text == "to be nil"
}

// errorText reads the error whose type is on the first line. Gomega prints its text before the dump of
// its fields since 1.27, after it before that, and with some matchers not at all.
func errorText(lines []logtext.Line) (text string, at int) {
	depth := lines[0].Indent
	if end := slices.IndexFunc(lines, func(l logtext.Line) bool { return l.Indent < depth }); end > 0 {
		lines = lines[:end]
	}
	for i := 1; i < len(lines); i++ {
		if lines[i].Indent == depth && !lex.HasAnyPrefix(lines[i].Text, "{", "}", "]", "occurred", "to be nil") {
			return lines[i].Text + continuationOf(lines[i:]), i
		}
	}
	for i := range lines {
		if m := matchIf(lines[i].Text, `: "`, errorField); m != nil {
			return m[1], i
		}
	}
	return "", 0
}

// continuationOf returns the second line of an error's text, if the first ends in a colon.
func continuationOf(lines []logtext.Line) string {
	if len(lines) < 2 || !strings.HasSuffix(lines[0].Text, ":") {
		return ""
	}
	return " " + lines[1].Text
}
