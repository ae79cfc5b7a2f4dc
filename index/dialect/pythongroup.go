package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Python draws an exception group as a tree, with a gutter before every line:
//
//	  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)
//	  +-+---------------- 1 ----------------
//	    | KeyError: 'price'
//	    +------------------------------------

const (
	groupHeader  = "Exception Group Traceback"
	firstDivider = "+-+-------"
	laterDivider = "+---------"
)

// pythonText returns line i without a group's gutter.
func (w *Window) pythonText(i int) string {
	text := w.text(i)
	if lex.HasAnyPrefix(text, "| ", "+ "+groupHeader) || text == "|" {
		return lex.SkipSpace(text[1:])
	}
	return text
}

// skipGutter returns the first line from i on that is more than a gutter.
func (w *Window) skipGutter(i int) int {
	for w.text(i) == "|" || w.text(i) == "+" {
		i++
	}
	return i
}

// firstDividerAfter returns the line that opens the members of a group whose message ends before line
// i, or -1. The group's notes may stand in between.
func (w *Window) firstDividerAfter(i int) int {
	const maxNotes = 8
	for j := i; j-i <= maxNotes; j++ {
		if strings.HasPrefix(w.text(j), firstDivider) {
			return j
		}
		if !strings.HasPrefix(w.text(j), "|") {
			break
		}
	}
	return -1
}

// readMembers records each member of a group as a failure. The group's own traceback starts
// on line first, and counts as part of the first member. It returns the index after the group.
func (w *Window) readMembers(group thrown, first, divider int) (end int) {
	for end = divider; lex.HasAnyPrefix(w.text(end), firstDivider, laterDivider); {
		isLast := !lex.Any(w.text(end), lex.IsDigit)
		start := w.skipGutter(end + 1)
		if isLast {
			end++
			continue
		}
		member, memberEnd := w.readMember(start)
		if nested := w.firstDividerAfter(memberEnd); nested >= 0 {
			end = nested
			continue
		}
		if member.kind == "" {
			break
		}
		for end = memberEnd; strings.HasPrefix(w.text(end), "|"); {
			end++
		}
		if len(member.frames) == 0 { // it was never raised
			member.frames = group.frames
		}
		first = w.emitThrown(member, first, end)
	}
	if first <= divider { // the paste ends before any member
		return w.emitThrown(group, first, max(end, divider+1))
	}
	return w.claim(w.owners[first-1], first, end)
}

func (w *Window) readMember(i int) (member thrown, end int) {
	if startsTraceback(w.pythonText(i)) {
		return w.readTracebacks(i)
	}
	if w.pythonText(i) == "" {
		return thrown{}, i
	}
	member.at = i
	member.kind, member.message, _ = pythonException(w.pythonText(i), true)
	return member, i + 1
}
