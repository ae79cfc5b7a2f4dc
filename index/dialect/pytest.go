package dialect

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

var pytest = dialect{name: "test", read: readPytest}

var (
	pytestHeading  = regexp.MustCompile(`^_+ ([^\s_].*?|_\S.*?) _+$`)
	pytestLocation = regexp.MustCompile(`^(\S+\.py):\d+:(?: in (\S+)| \w*)?$`)
)

// readPytest reads one section of pytest's report: the test's name between
// underscores, source listings, and the error on lines marked "E". A paste may start at those.
func readPytest(w *Window, i int) int {
	const maxSection = 2000
	name, headed := pytestName(w.text(i))
	first, function := i+1, ""
	if !headed {
		if !strings.HasPrefix(w.text(i), "E   ") {
			return i
		}
		first, function = i, w.functionAbove(i)
	}
	f := &Finding{Context: name, Subject: name, Form: FailedTest}
	at, end := -1, i+1
	for j := first; w.free(j) && j-i < maxSection && !endsPytestSection(w.text(j)) && (headed || j <= end); j++ {
		text := w.Lines[j].Text
		if message, ok := strings.CutPrefix(text, "E  "); ok {
			if !strings.HasPrefix(w.text(j-1), "E") {
				at, f.Kind, f.Message = j, "", strings.TrimSpace(message)
			}
			end = j + 1
		} else if defined := definedFunction(text); defined != "" {
			function = defined
		} else if m := matchIf(text, ".py:", pytestLocation); m != nil {
			function = cmp.Or(m[2], function)
			f.Frames, end = append(f.Frames, signature.Frame{Name: lex.FileStem(m[1]) + "." + function, Text: text}), j+1
		}
	}
	if at < 0 {
		return i
	}
	if kind, message, ok := pythonException(f.Message, true); ok && !strings.HasPrefix(f.Message, "assert ") {
		f.Kind, f.Message = kind, message
	}
	slices.Reverse(f.Frames)
	return w.emit(f, i, at, end)
}

// definedFunction returns the name of the function whose listing starts with a line, or "".
func definedFunction(text string) string {
	name, ok := strings.CutPrefix(strings.TrimPrefix(text, "async "), "def ")
	if !ok {
		return ""
	}
	return name[:lex.Span(name, lex.IsNameByte)]
}

// functionAbove returns the name of the function that is listed above line i, or "".
func (w *Window) functionAbove(i int) string {
	const maxListing = 100
	for j := i - 1; w.free(j) && i-j <= maxListing; j-- {
		if name := definedFunction(w.text(j)); name != "" {
			return name
		}
	}
	return ""
}

// pytestName reads a section's heading. A long name leaves room for only one underscore on each side.
func pytestName(text string) (string, bool) {
	if !lex.HasAnyPrefix(text, "_ ", "__") {
		return "", false
	}
	const longName = 60
	m := pytestHeading.FindStringSubmatch(text)
	if m == nil || (!strings.HasPrefix(text, "___") && len(text) < longName) {
		return "", false
	}
	return m[1], true
}

func endsPytestSection(text string) bool {
	_, headed := pytestName(text)
	return headed || lex.HasAnyPrefix(text, "===", "-----")
}
