package logtext

import (
	"iter"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var escapes = strings.NewReplacer(
	`\n', '`, "\n", `\n', u'`, "\n", `\n', "`, "\n", `\n', u"`, "\n", `\n", '`, "\n", // a list of lines, as Python prints it
	`\\n`, "\n", `\\t`, "\t", `\r\n`, "\n", `\n`, "\n", `\t`, "\t",
	`\\"`, `"`, `\"`, `"`, `\'`, `'`, `\/`, `/`)

const syslogNewline = "#012"

var syslogEscapes = strings.NewReplacer("#011", "\t", "#015", "")

// syslogLines yields the lines that syslog joined into one, without copying them all.
func syslogLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(text, syslogNewline) {
			if strings.Contains(line, "#01") {
				line = syslogEscapes.Replace(line)
			}
			if !yield(line) {
				return
			}
		}
	}
}

// Unescape replaces the backslash escapes of a quoted string, single or doubled.
func Unescape(s string) string {
	var b strings.Builder // Replace would copy a long text once more
	b.Grow(len(s))
	_, _ = escapes.WriteString(&b, s) // a Builder does not fail
	return b.String()
}

// isEscapedTrace recognises a trace that was logged as a string.
// Other text keeps its backslashes: they may be a Windows path, or the JSON
// of an Ansible result, which is read as such.
func (c *Cleaner) isEscapedTrace(text string) bool {
	return strings.Contains(text, `\n`) && !c.quotesOutput(text) && lex.ContainsAny(text, c.escaped...)
}

// cutAt yields the pieces of text between the ascending offsets.
func cutAt(text string, cuts []int) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for _, cut := range cuts {
			if cut > start && !yield(text[start:cut]) {
				return
			}
			start = cut
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

// recordBreaks finds where further log records start in a line whose line
// breaks were lost. The line's own prefix ends at prefixEnd.
func (c *Cleaner) recordBreaks(text string, prefixEnd int) []int {
	const minLength = 100
	if len(text) < minLength {
		return nil
	}
	if cuts := untimedBreaks(text); len(cuts) > 0 {
		return cuts
	}
	var levelled, timed []int
	for at := prefixEnd; ; {
		start, end := nextTimestamp(text, at)
		if end == 0 {
			break
		}
		timed = append(timed, start)
		if p, _ := c.StripPrefix(lex.Head(text[start:], 400)); p.Level != LevelNone || strings.HasPrefix(text[end:], " [") {
			levelled = append(levelled, start)
		}
		at = end
	}
	// A message may mention one or two times, but rarely to the microsecond.
	first, end := nextTimestamp(text[:prefixEnd], 0)
	precise := end-first >= len("0000-00-00T00:00:00.000000Z")
	if first >= 0 && (len(timed) > 2 || (len(timed) > 0 && precise)) && sameShape(text, first, timed) {
		return timed
	}
	return levelled
}

// nextTimestamp finds the first timestamp at or after from that starts a word.
// It returns -1 and 0 if there is none.
func nextTimestamp(text string, from int) (start, end int) {
	const maxDate = 24
	for at := from; ; at++ {
		colon := strings.IndexByte(text[at:], ':')
		if colon < 0 {
			return -1, 0
		}
		at += colon
		if at < 2 || lex.ClockLength(text[at-2:]) == 0 {
			continue
		}
		for start := max(from, at-maxDate); start < at; start++ {
			if start > 0 && !lex.IsSpace(text[start-1]) {
				continue
			}
			if n := stampLength(text[start:]); start+n > at {
				return start, start + n
			}
		}
	}
}

// stampLength is like lex.TimestampLength, but also accepts a bracket or klog's level before the time.
// A number before a full date ends the previous record, and is not a day.
func stampLength(s string) int {
	if s[0] == '[' || (letterLevel(s[0]) != LevelNone && lex.All(lex.Head(s[1:], 4), lex.IsDigit)) {
		if n := lex.TimestampLength(s[1:]); n > 0 {
			return n + 1
		}
		return 0
	}
	if field, rest := lex.FirstField(lex.Head(s, 40)); !lex.IsCalendarWord(field) && lex.TimestampLength(lex.SkipSpace(rest)) > len("00:00:00.000000000Z") {
		return 0
	}
	return lex.TimestampLength(s)
}

func sameShape(text string, first int, others []int) bool {
	shape := func(at int) string {
		return strings.Map(func(r rune) rune {
			if '0' <= r && r <= '9' {
				return '0'
			}
			return r
		}, lex.Head(text[at:], len("0000-00-00T00:00:00.")))
	}
	return shape(first) == shape(others[0])
}

// untimedBreaks finds the further records of a line that starts with a level
// and no time, as "[ERROR] " and "E/Tag( 41): " do.
func untimedBreaks(text string) []int {
	if !startsUntimed(text) {
		return nil
	}
	var cuts []int
	for at := 1; at < len(text); at++ {
		// "[INFO] [ERROR] …" is one line with two prefixes.
		if text[at-1] == ' ' && (text[at] == '[') == (text[0] == '[') && startsUntimed(text[at:]) && (len(cuts) > 0 || at > len("[WARNING] :  ")) {
			cuts = append(cuts, at)
		}
	}
	return cuts
}

func startsUntimed(s string) bool {
	if s[0] == '[' {
		l, _ := levelWord(lex.Head(s, len("[WARNING]")), false)
		return l != LevelNone && lex.IsUpper(s[1])
	}
	_, ok := new(Prefix).cutLogcat(s)
	return ok
}

func occurrences(text, part string) []int {
	var found []int
	for at := 0; ; {
		i := strings.Index(text[at:], part)
		if i < 0 {
			return found
		}
		found = append(found, at+i)
		at += i + len(part)
	}
}
