package signature

import "strings"

// prefix is what loggers, CI systems and mail put before a line.
type prefix struct {
	logger string
	level  level
	// stamped is set when the line bore a time or a level, as log records do.
	stamped bool
	// timed is set when it bore a time, which no sentence does by chance.
	timed bool
	// margin is the space before the innermost layer.
	margin int
	// annotated is set for "##[error]", with which GitHub and Azure say why a step failed.
	annotated bool
}

// within fills in what an inner prefix leaves unsaid from the one around it.
func (p prefix) within(outer prefix) prefix {
	if p.level == levelNone {
		p.level = outer.level
	}
	if p.logger == "" {
		p.logger = outer.logger
	}
	p.stamped, p.timed = p.stamped || outer.stamped, p.timed || outer.timed
	return p
}

// stripPrefix removes every layer of prefix from a line. The rest keeps its indentation.
func stripPrefix(text string) (prefix, string) {
	const maxLayers = 8
	var p prefix
	text = stripJobColumns(stripQuote(text))
	for range maxLayers {
		s := skipSpace(text)
		if s == "" {
			break
		}
		rest, ok := p.cutLayer(s)
		if !ok {
			break
		}
		p.margin, text = len(text)-len(s), strings.TrimPrefix(rest, " ")
	}
	return p, text
}

func (p *prefix) cutLayer(s string) (rest string, ok bool) {
	if rest, ok = p.cutTime(s); ok {
		return p.cutOrigin(rest, isLetter(s[0])), true
	}
	if rest, ok = p.cutLevel(s); ok {
		return rest, true
	}
	if rest, ok = p.cutKlog(s); ok {
		return rest, true
	}
	if rest, ok = p.cutLogcat(s); ok {
		return rest, true
	}
	return cutStreamName(s)
}

// stripQuote removes mail quoting.
func stripQuote(s string) string {
	for hasAnyPrefix(s, "> ", ">>", ">\t") || s == ">" {
		s = strings.TrimPrefix(s[1:], " ")
	}
	return s
}

// stripJobColumns removes the "job<TAB>step<TAB>" that precedes the time in GitHub's logs.
func stripJobColumns(s string) string {
	if job, rest, ok := strings.Cut(head(s, 300), "\t"); ok && job != "" {
		if step, rest, ok := strings.Cut(rest, "\t"); ok && timestampLength(strings.TrimPrefix(rest, "\ufeff")) > 0 {
			return strings.TrimPrefix(s[len(job)+len(step)+2:], "\ufeff")
		}
	}
	return s
}

// cutTime removes a timestamp, bare or in brackets, or a kernel's "[ 12.345678]".
func (p *prefix) cutTime(s string) (string, bool) {
	n := timestampLength(s)
	if s[0] == '[' {
		if inner, rest, ok := cutGroup(s); ok && (timestampLength(inner) > 0 || isUptime(inner)) {
			n = len(s) - len(rest)
			for word := range strings.FieldsFuncSeq(inner, func(r rune) bool { return r == ' ' || r == ':' || r == '/' }) {
				p.level = max(p.level, parseLevel(word))
			}
		}
	}
	if n == 0 {
		return s, false
	}
	p.stamped, p.timed = true, true
	return cutSeparator(s[n:]), true
}

func isUptime(s string) bool {
	seconds, fraction, _ := strings.Cut(skipSpace(s), ".")
	return all(seconds, isDigit) && all(fraction, isDigit)
}

// levelWord reads a level at the start of s. In a sentence "error" is only a
// word, so it must be in capitals or brackets, or between tabs after a time.
func levelWord(s string, afterTime bool) (l level, rest string, ok bool) {
	s = strings.TrimPrefix(s, "##")
	if strings.HasPrefix(s, "[") {
		inner, rest, _ := cutGroup(s)
		l = parseLevel(afterLast(strings.TrimSpace(inner), ":"))
		return l, rest, l != levelNone
	}
	n := run(head(s, 12), isLetter)
	if n < 3 || (n < len(s) && strings.IndexByte(" \t:[|", s[n]) < 0) {
		return levelNone, s, false
	}
	if !all(s[:n], isUpper) && (!afterTime || !strings.HasPrefix(s[n:], "\t")) {
		return levelNone, s, false
	}
	l = parseLevel(s[:n])
	return l, s[n:], l != levelNone
}

// cutLevel removes a level and the logger, thread and request that follow it.
func (p *prefix) cutLevel(s string) (string, bool) {
	l, rest, ok := levelWord(s, p.stamped)
	if !ok || strings.TrimSpace(rest) == "" && s[0] != '[' && !p.stamped {
		return s, false
	}
	if logger, message, ok := strings.Cut(strings.TrimPrefix(head(rest, 100), ":"), ":"); ok && rest[0] == ':' && all(logger, isNameByte) {
		p.logger, rest = logger, rest[len(head(rest, 100))-len(message):] // Python's "ERROR:root:message"
	}
	named := (p.stamped && p.level == levelNone) || (isLetter(s[0]) && strings.HasPrefix(rest, " "))
	p.level, p.stamped, p.annotated = l, true, p.annotated || strings.HasPrefix(s, "##[error]")
	return p.cutAttributes(rest, named), true
}

// cutAttributes removes bracketed attributes and, if named, a logger's name.
func (p *prefix) cutAttributes(s string, named bool) string {
	const maxAttributes = 6
	for range maxAttributes {
		s = cutSeparator(s)
		next := skipSpace(s)
		if inner, rest, ok := cutGroup(next); ok && isAttribute(inner, rest) {
			if p.logger == "" && isLoggerName(inner) {
				p.logger = inner
			}
			s = rest
			continue
		}
		field, rest := firstField(next)
		name := strings.TrimSuffix(field, ":")
		switch {
		case p.logger == "" && name != field && all(name, isLetter) && isThreadAndCounter(skipSpace(rest)):
			p.logger, s = name, rest
		case named && all(field, isDigit) && strings.HasPrefix(rest, " --- "):
			s = rest[len(" ---"):]
		case named && (isLoggerName(name) || (isHostName(field) && hasAnyPrefix(rest, " [req-", " [-]", " [None"))):
			p.logger, s, named = name, rest, false
		default:
			return s
		}
	}
	return s
}

// isThreadAndCounter recognises the "(main) [12,340]" that follows a tag in Android logs.
func isThreadAndCounter(s string) bool {
	_, rest, ok := cutGroup(s)
	counter, _, _ := cutGroup(skipSpace(rest))
	return ok && s[0] == '(' && all(counter, func(c byte) bool { return isDigit(c) || c == ',' })
}

func isAttribute(inner, rest string) bool {
	if rest != "" && strings.IndexByte(" \t:[(", rest[0]) < 0 {
		return false
	}
	return parseLevel(inner) == levelNone && !hasAnyPrefix(inner, "Errno", "WinError", "SSL") && !isExceptionName(inner)
}

// isLoggerName recognises "nova.compute.manager" and "org.example.Server".
func isLoggerName(s string) bool {
	dot := strings.IndexByte(s, '.')
	return dot > 0 && dot < len(s)-1 && isLetter(s[0]) && all(s, isNameByte) && !isExceptionName(s)
}

// cutSeparator removes the ":", "|" or "-" that ends a field of a prefix.
func cutSeparator(s string) string {
	next := skipSpace(s)
	if next != "" && strings.IndexByte(":|-", next[0]) >= 0 && (len(next) == 1 || isSpace(next[1])) {
		return next[1:]
	}
	return s
}

// cutGroup splits off the short bracketed group that s starts with.
func cutGroup(s string) (inner, rest string, ok bool) {
	const maxGroup = 300
	if s == "" || (s[0] != '[' && s[0] != '(') {
		return "", s, false
	}
	closer, depth := byte(']'), 0
	if s[0] == '(' {
		closer = ')'
	}
	for i := range min(len(s), maxGroup) {
		switch s[i] {
		case s[0]:
			depth++
		case closer:
			if depth--; depth == 0 {
				return s[1:i], s[i+1:], true
			}
		}
	}
	return "", s, false
}
