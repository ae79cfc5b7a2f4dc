package logtext

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Prefix is what loggers, CI systems and mail put before a line.
type Prefix struct {
	Logger string
	Level  Level
	// Stamped is set when the line had a time or a level, as log records do.
	Stamped bool
	// Timed is set when the line had a time. Unlike a level's name, that never starts a sentence by
	// chance.
	Timed bool
	// Annotated is set for "##[error]", with which GitHub and Azure say why a step failed.
	Annotated bool
	// Margin is the space before the innermost layer.
	Margin int

	writer writer
}

// within fills the fields that an inner prefix lacks from the outer one.
func (p Prefix) within(outer Prefix) Prefix {
	if p.Level == LevelNone {
		p.Level = outer.Level
	}
	if p.Logger == "" {
		p.Logger = outer.Logger
	}
	p.Stamped, p.Timed = p.Stamped || outer.Stamped, p.Timed || outer.Timed
	return p
}

// StripPrefix removes every layer of prefix from a line. The rest keeps its indentation.
func (c *Cleaner) StripPrefix(text string) (Prefix, string) {
	const maxLayers = 8
	var p Prefix
	text = stripColumns(stripQuote(text))
	for range maxLayers {
		s := lex.SkipSpace(text)
		if s == "" {
			break
		}
		rest, ok := c.cutLayer(&p, s)
		if !ok {
			break
		}
		p.Margin, text = len(text)-len(s), strings.TrimPrefix(rest, " ")
	}
	return p, text
}

func (c *Cleaner) cutLayer(p *Prefix, s string) (string, bool) {
	if rest, ok := p.cutTime(s); ok {
		isSyslog := lex.IsLetter(s[0]) && !strings.Contains(s[:len(s)-len(rest)], ", ") // Kibana too starts with the month
		rest = c.cutOrigin(p, rest, isSyslog)
		if column, ok := strings.CutPrefix(rest, "\t"); ok { // the tab ends the prefix, as a space would
			rest = " " + column
		}
		return rest, true
	}
	if rest, ok := p.cutLevel(s); ok {
		return rest, true
	}
	if rest, ok := p.cutKlog(s); ok {
		return rest, true
	}
	if rest, ok := p.cutLogcat(s); ok {
		return rest, true
	}
	if rest, ok := cutProcess(s); ok {
		p.Level = LevelNone // a harness relays all of a process's output at one level
		return rest, true
	}
	return c.cutStreamName(p, s)
}

// stripQuote removes mail quoting.
func stripQuote(s string) string {
	for lex.HasAnyPrefix(s, "> ", ">>", ">\t") || s == ">" {
		s = strings.TrimPrefix(s[1:], " ")
	}
	return s
}

// stripColumns removes what precedes the time: "job<TAB>step<TAB>" in GitHub's logs, and the same time in milliseconds in Grafana's.
func stripColumns(s string) string {
	if job, rest, ok := strings.Cut(lex.Head(s, 300), "\t"); ok && job != "" && lex.TimestampLength(job) < len(job) {
		if lex.All(job, lex.IsDigit) && rest != "" && lex.TimestampLength(rest) > 0 {
			return s[len(job)+1:]
		}
		if step, rest, ok := strings.Cut(rest, "\t"); ok && lex.TimestampLength(strings.TrimPrefix(rest, "\ufeff")) > 0 {
			return strings.TrimPrefix(s[len(job)+len(step)+2:], "\ufeff")
		}
	}
	return s
}

// cutTime removes a timestamp, bare or in brackets, or a kernel's "[ 12.345678]".
func (p *Prefix) cutTime(s string) (string, bool) {
	n := lex.TimestampLength(s)
	if s[0] == '[' {
		if inner, rest, ok := lex.CutGroup(s); ok && (lex.TimestampLength(inner) > 0 || isUptime(inner) || isLabelledTime(inner)) {
			n = len(s) - len(rest)
			for word := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ' ' || r == ':' || r == '/' }) {
				p.Level = max(p.Level, parseLevel(word))
			}
		}
	}
	if n == 0 {
		return s, false
	}
	p.Stamped, p.Timed = true, true
	if lex.Span(s[n:], lex.IsSpace) > 2 { // indented, so a dash is a list's
		return s[n:], true
	}
	return cutSeparator(s[n:]), true
}

// isLabelledTime recognises the "task 2025-02-03T10:15:02.310Z" that Taskcluster puts in brackets.
func isLabelledTime(s string) bool {
	label, stamp, _ := strings.Cut(s, " ")
	return len(stamp) >= len("0000-00-00T00:00:00") && lex.IsLower(s[0]) && parseLevel(label) == LevelNone && lex.TimestampLength(stamp) == len(stamp)
}

func isUptime(s string) bool {
	seconds, fraction, _ := strings.Cut(lex.SkipSpace(s), ".")
	return lex.All(seconds, lex.IsDigit) && lex.All(fraction, lex.IsDigit)
}

// levelWord reads a level at the start of s. In a sentence "error" is only a
// word, so it must be in capitals or brackets, or between tabs after a time.
func levelWord(s string, afterTime bool) (l Level, rest string) {
	s = strings.TrimPrefix(s, "##")
	if strings.HasPrefix(s, "[") {
		inner, rest, _ := lex.CutGroup(s)
		return parseLevel(lex.AfterLast(strings.TrimSpace(inner), ":")), rest
	}
	n := lex.Span(lex.Head(s, 12), lex.IsLetter)
	if n < 3 || (n < len(s) && strings.IndexByte(" \t:[|", s[n]) < 0) {
		return LevelNone, s
	}
	if !lex.All(s[:n], lex.IsUpper) && (!afterTime || !strings.HasPrefix(s[n:], "\t")) {
		return LevelNone, s
	}
	return parseLevel(s[:n]), s[n:]
}

// cutLevel removes a level and the logger, thread and request that follow it.
func (p *Prefix) cutLevel(s string) (string, bool) {
	l, rest := levelWord(s, p.Stamped)
	if l == LevelNone || strings.TrimSpace(rest) == "" && s[0] != '[' && !p.Stamped {
		return s, false
	}
	if logger, message, ok := strings.Cut(strings.TrimPrefix(lex.Head(rest, 100), ":"), ":"); ok && rest[0] == ':' && lex.All(logger, lex.IsNameByte) {
		p.Logger, rest = logger, rest[len(lex.Head(rest, 100))-len(message):] // Python's "ERROR:root:message"
	}
	named := (p.Stamped && p.Level == LevelNone) || (lex.IsLetter(s[0]) && strings.HasPrefix(rest, " "))
	p.Level, p.Stamped, p.Annotated = l, true, p.Annotated || strings.HasPrefix(s, "##[error]")
	return p.cutAttributes(rest, named), true
}

// cutAttributes removes bracketed attributes and, if named, a logger's name.
func (p *Prefix) cutAttributes(s string, named bool) string {
	const maxAttributes = 6
	for range maxAttributes {
		s = cutSeparator(s)
		next := lex.SkipSpace(s)
		if inner, rest, ok := lex.CutGroup(next); ok && isAttribute(inner, rest) {
			if p.Logger == "" && lex.IsLoggerName(inner) {
				p.Logger = inner
			}
			s = rest
			continue
		}
		field, rest := lex.FirstField(next)
		name := strings.TrimSuffix(field, ":")
		switch {
		case p.Logger == "" && name != field && lex.All(name, lex.IsLetter) && isThreadAndCounter(lex.SkipSpace(rest)):
			p.Logger, s = name, rest
		case named && lex.All(field, lex.IsDigit) && strings.HasPrefix(rest, " --- "):
			s = rest[len(" ---"):]
		case named && (lex.IsLoggerName(name) || (isHostName(field) && lex.HasAnyPrefix(rest, " [req-", " [-]", " [None"))):
			p.Logger, s, named = name, rest, false
		default:
			return s
		}
	}
	return s
}

// isThreadAndCounter recognises the "(main) [12,340]" that follows a tag in Android logs.
func isThreadAndCounter(s string) bool {
	_, rest, ok := lex.CutGroup(s)
	counter, _, _ := lex.CutGroup(lex.SkipSpace(rest))
	return ok && s[0] == '(' && lex.All(counter, func(c byte) bool { return lex.IsDigit(c) || c == ',' })
}

// outcomeMarks are what test runners and checkers put in brackets before a name or message.
var outcomeMarks = lex.NewWordSet("RUN OK PASSED FAILED FAIL Fail PANICKED PANICKED! Panic! TIMEDOUT INTERRUPTED ABORTED ! ✖")

func isAttribute(inner, rest string) bool {
	if rest != "" && strings.IndexByte(" \t:[(", rest[0]) < 0 {
		return false
	}
	if outcomeMarks.Has(strings.TrimSpace(inner)) {
		return false
	}
	return parseLevel(inner) == LevelNone && !lex.HasAnyPrefix(inner, "Errno", "WinError", "SSL", "cause", "errors") && !lex.IsExceptionName(inner)
}

// cutSeparator removes the ":", "|" or "-" that ends a field of a prefix.
func cutSeparator(s string) string {
	next := lex.SkipSpace(s)
	if next != "" && strings.IndexByte(":|-", next[0]) >= 0 && (len(next) == 1 || lex.IsSpace(next[1])) {
		return next[1:]
	}
	return s
}
