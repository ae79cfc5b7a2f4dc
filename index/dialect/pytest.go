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
	pytestHeading  = regexp.MustCompile(`^_{3,} (\S.*?) _{3,}$`)
	pytestLocation = regexp.MustCompile(`^(\S+\.py):\d+:(?: in (\S+)| \w*)?$`)
)

// readPytest reads one section of pytest's report: the test's name between
// underscores, source listings, and the error on lines marked "E".
func readPytest(w *Window, i int) int {
	const maxSection = 2000
	if !strings.HasPrefix(w.text(i), "___") {
		return i
	}
	heading := pytestHeading.FindStringSubmatch(w.text(i))
	if heading == nil {
		return i
	}
	f := &Finding{Context: heading[1], Subject: heading[1], Form: FailedTest}
	at, end, function := 0, i+1, ""
	for j := i + 1; w.free(j) && j-i < maxSection && !lex.HasAnyPrefix(w.text(j), "___", "===", "-----"); j++ {
		text := w.Lines[j].Text
		if message, ok := strings.CutPrefix(text, "E  "); ok {
			if !strings.HasPrefix(w.text(j-1), "E") {
				at, f.Kind, f.Message = j, "", strings.TrimSpace(message)
			}
			end = j + 1
		} else if name, ok := strings.CutPrefix(text, "def "); ok {
			function = name[:lex.Span(name, lex.IsNameByte)]
		} else if m := matchIf(text, ".py:", pytestLocation); m != nil {
			function = cmp.Or(m[2], function)
			f.Frames, end = append(f.Frames, signature.Frame{Name: lex.FileStem(m[1]) + "." + function, Text: text}), j+1
		}
	}
	if at == 0 {
		return i
	}
	if kind, message, ok := pythonException(f.Message, true); ok && !strings.HasPrefix(f.Message, "assert ") {
		f.Kind, f.Message = kind, message
	}
	slices.Reverse(f.Frames)
	return w.emit(f, i, at, end)
}
