package logtext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// structlogStack is one exception of those that structlog's dict_tracebacks lists, from the last raised to the first.
type structlogStack struct {
	Type  string `json:"exc_type"`
	Value string `json:"exc_value"`
	// IsCause is set if the exception before it in the list was raised from it.
	IsCause     bool `json:"is_cause"`
	Frames      []structlogFrame
	SyntaxError *struct {
		structlogFrame
		Msg string
	} `json:"syntax_error"`
	// Exceptions are the members of an exception group.
	Exceptions [][]structlogStack
}

type structlogFrame struct {
	Filename, Name, Line string
	Lineno               int
}

// pythonTraceback returns the lines that Python prints for a chain of exceptions.
func pythonTraceback(chain []structlogStack) []string {
	var lines []string
	for i, s := range slices.Backward(chain) {
		lines = append(lines, s.lines()...)
		switch {
		case i == 0:
		case s.IsCause:
			lines = append(lines, "", "The above exception was the direct cause of the following exception:", "")
		default:
			lines = append(lines, "", "During handling of the above exception, another exception occurred:", "")
		}
	}
	return lines
}

func (s *structlogStack) lines() []string {
	lines, message := []string{"Traceback (most recent call last):"}, s.Value
	for _, f := range s.Frames {
		if f.Filename == "" { // it stands for the frames that were skipped
			continue
		}
		lines = append(lines, fmt.Sprintf(`  File "%s", line %d, in %s`, f.Filename, f.Lineno, f.Name))
		if f.Line != "" {
			lines = append(lines, "    "+strings.TrimSpace(f.Line))
		}
	}
	if e := s.SyntaxError; e != nil {
		lines, message = append(lines, fmt.Sprintf(`  File "%s", line %d`, e.Filename, e.Lineno), "    "+strings.TrimSpace(e.Line)), e.Msg
	}
	lines = append(lines, strings.Split(strings.TrimSuffix(s.Type+": "+message, ": "), "\n")...)
	if len(s.Exceptions) == 0 {
		return lines
	}
	group := appendIndented([]string{"  + Exception Group " + lines[0]}, "  | ", lines[1:])
	for i, member := range s.Exceptions {
		corner := "    +"
		if i == 0 {
			corner = "  +-+"
		}
		group = appendIndented(append(group, fmt.Sprintf("%s---------------- %d ----------------", corner, i+1)), "    | ", pythonTraceback(member))
	}
	return append(group, "    +------------------------------------")
}

func appendIndented(to []string, margin string, lines []string) []string {
	const maxLines, maxLine = 500, 2000 // or groups within groups would be copied in quadratic time
	for _, line := range lines[:min(len(lines), maxLines)] {
		to = append(to, margin+lex.Head(line, maxLine))
	}
	return to
}
