package redact

import "strings"

// The readers in this file find values that stand on the lines below their name, as YAML allows.

var (
	blockStyles = newCharset("+-" + digitChars)
	tagChars    = newCharset(alnumChars + "!&_-")
)

// appendSecretsBelow appends the value under n, if n is a key with only a block indicator or nothing after its colon.
func (n name) appendSecretsBelow(found []span, s string) []span {
	quote := quoteAt(s, n.end)
	colon := skipPadding(s, n.end+len(quote))
	if byteAt(s, colon) != ':' {
		return found
	}
	end, isBlock := keyLineEnd(upTo(s, colon), colon+1)
	if breakLen(s, end) == 0 {
		return found
	}
	start := max(0, n.start-len(quote))
	m := marginOf(s, start)
	switch {
	case isBlock:
		found, _ = appendBlockScalar(found, s, end, m.enclosing(s, end))
	case m.continues(s, end) || startsMessage(s, skipColoursBack(s, start)):
		found = appendSpan(found, n.scalarBelow(s, end, m.enclosing(s, end)))
	}
	return found
}

// keyLineEnd steps over the tag or anchor, block indicator and comment that may follow a key's colon.
func keyLineEnd(s string, i int) (end int, isBlock bool) {
	i = skipPadding(s, i)
	if isOneOf(byteAt(s, i), "!&") {
		if next := skipPadding(s, tagChars.skip(s, i)); isOneOf(byteAt(s, next), "|>") {
			i = next
		}
	}
	isBlock = isOneOf(byteAt(s, i), "|>")
	if isBlock {
		i = skipPadding(s, blockStyles.skip(s, i+1))
	}
	return skipComment(s, i), isBlock
}

func opensBlockScalar(s string, i int) bool {
	end, isBlock := keyLineEnd(upTo(s, i), i)
	return isBlock && endsLine(s, end)
}

func skipComment(s string, i int) int {
	if byteAt(s, i) == '#' && blanks[byteAt(s, i-1)] && blanks[byteAt(s, i+1)] {
		return lineEnd(upTo(s, i), i)
	}
	return i
}

// appendBlockScalar appends each line after the break at i, for as long as they are indented beyond m. It returns the
// end of the last.
func appendBlockScalar(found []span, s string, i int, m margin) (_ []span, end int) {
	escapes := escapesAt(s, i)
	for first := true; breakLen(s, i) > 0; {
		start, depth := m.lineBelow(s, i)
		if endsLine(s, start) {
			i = start
			continue
		}
		if depth <= m.depth || !m.continues(s, i) {
			break
		}
		i = blockLineEnd(s, start, escapes)
		text := strings.TrimRight(s[start:i], " \t")
		if text != Mark {
			if first && isPlaceholder(text) {
				break
			}
			found = appendSpan(found, span{start, start + len(text)})
		}
		first = false
	}
	return found, i
}

// escapesAt returns the number of backslashes in the line break at i, which is 0 unless the
// break is escaped in a string.
func escapesAt(s string, i int) int {
	if byteAt(s, i) == '#' {
		return 1
	}
	return afterBackslashes(s, i) - i
}

// blockLineEnd returns the end of the line at i, in a block whose line breaks have escapes backslashes. In a real
// line, an escaped break is part of the text. In a string, the closing quote ends the line too.
func blockLineEnd(s string, i, escapes int) int {
	for i < len(s) && s[i] != '\n' && s[i] != '\r' {
		quote := quoteAt(s, i)
		closes := quote != "" && len(quote) <= escapes && (strings.HasSuffix(quote, `"`) || endsMessage(s, i))
		if escapes > 0 && (breakLen(s, i) > 0 || closes) {
			break
		}
		i += max(1, len(quote))
	}
	return i
}

// scalarBelow reads a value that is alone on the line after the break at i. Several bare words are more likely
// a nested mapping, a list or the message that followed a prompt.
func (n name) scalarBelow(s string, i int, m margin) span {
	start, depth := m.lineBelow(s, i)
	if depth <= m.depth {
		return span{}
	}
	a := assignment{n, label, readValue(s, start)}
	end := a.value.end
	if a.value.quoted {
		end += len(quoteAt(s, end))
	}
	if byteAt(s, end) == ',' {
		end++
	}
	if a.value.empty() || !endsMessage(s, skipComment(s, skipPadding(s, end))) {
		return span{}
	}
	if !a.value.quoted && (s[a.value.end-1] == ':' || s[start] == '#') || !a.isSecret(s) {
		return span{}
	}
	return a.value.span
}
