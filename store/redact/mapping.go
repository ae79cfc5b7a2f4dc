package redact

import "strings"

// A mapping is a set of keys with scalar values, as YAML, JSON, Python and Go print one.
type mapping struct {
	margin margin
	// start is where the first entry is looked for.
	start int
	// inline mappings are in brackets. The others are the lines that are indented below their key.
	inline bool
	// ofBytes is set for Go's map[string][]byte.
	ofBytes bool
}

var goMapTypes = words("map[string][]byte{ map[string][]uint8{ map[string]string{")

// mappingAt returns the mapping at i, whose own key starts at key.
func mappingAt(s string, key, i int) (mapping, bool) {
	m := mapping{inline: true}
	switch rest := s[i:]; {
	case goMapTypes.starts(rest), strings.HasPrefix(rest, "map[string]interface {}{"):
		m.start = i + strings.IndexByte(rest, '{') + 1
		m.ofBytes = strings.HasPrefix(rest, "map[string][]")
		if strings.HasPrefix(s[m.start:], "}{") && strings.HasSuffix(s[:m.start], " {") {
			m.start += len("}{")
		}
	case strings.HasPrefix(rest, "map["):
		m.start = i + len("map[")
	case strings.HasPrefix(rest, "{"):
		m.start = i + 1
	case breakLen(s, skipComment(s, i)) > 0:
		m.start = skipComment(s, i)
		m.margin = marginOf(s, key).enclosing(s, m.start)
		m.inline = false
		return m, true
	default:
		return m, false
	}
	m.margin = marginOf(s, key)
	return m, true
}

// appendValues appends each line of each value that is not a placeholder, and returns where it stopped: at the mapping's
// end, or at an entry that is not a scalar. That keeps two mappings from reading the same text.
func (m mapping) appendValues(found []span, s string) (_ []span, end int) {
	for i := m.start; ; {
		start, depth := m.nextEntry(s, i)
		if !m.inline && depth <= m.margin.depth {
			return found, i
		}
		at, ok := afterKey(s, start)
		if !ok {
			return found, i
		}
		entry := margin{m.margin.prefix, depth}
		if header, isBlock := keyLineEnd(upTo(s, at), at); !m.inline && endsLine(s, header) {
			if !isBlock && opensMapping(s, header, entry) {
				return found, i
			}
			found, i = appendBlockScalar(found, s, header, entry)
			continue
		}
		v, next := m.scalarAt(s, at)
		if next == at {
			return found, i
		}
		found, i = appendSpan(found, unlessPlaceholder(s, v)), next
		if !m.inline {
			found, i = appendBlockScalar(found, s, skipComment(s, skipPadding(s, i)), entry) // a long value may be folded
		}
	}
}

// nextEntry returns where the first entry after position i starts, and its depth if it starts a line.
func (m mapping) nextEntry(s string, i int) (start, depth int) {
	start = skipPadding(s, i)
	if byteAt(s, start) == ',' {
		start = skipPadding(s, start+1)
	}
	for breakLen(s, start) > 0 {
		start, depth = m.margin.lineBelow(s, start)
		if strings.HasPrefix(s[start:], "# ") {
			start = lineEnd(upTo(s, start), start)
		}
	}
	return start, depth
}

// afterKey returns the position of the value whose key starts at i.
func afterKey(s string, i int) (int, bool) {
	i = skipStringPrefix(s, i)
	quote := quoteAt(s, i)
	end := nameChars.skip(upTo(s, i), i+len(quote))
	if end == i+len(quote) || !strings.HasPrefix(s[end:], quote) {
		return 0, false
	}
	colon := skipPadding(s, end+len(quote))
	return skipPadding(s, colon+1), byteAt(s, colon) == ':'
}

// opensMapping reports whether the line after the break at i is an entry or a list item within the entry at m.
func opensMapping(s string, i int, m margin) bool {
	start, depth := m.lineBelow(s, i)
	_, isEntry := afterKey(s, start)
	return depth > m.depth && isEntry || strings.HasPrefix(s[start:], "- ")
}

var (
	byteListOpeners = words("[]byte{ []uint8{ [")
	byteListChars   = newCharset(digitChars + "abcdefx, ")
)

// scalarAt reads the string or the list of bytes at i. next is the position after it, or i if there is none.
func (m mapping) scalarAt(s string, i int) (v span, next int) {
	if strings.HasPrefix(s[i:], Mark) {
		return span{}, i + len(Mark)
	}
	for _, opener := range byteListOpeners {
		if !strings.HasPrefix(s[i:], opener) {
			continue
		}
		start := i + len(opener)
		if strings.HasPrefix(s[start:], Mark) {
			return span{}, min(len(s), start+len(Mark)+1)
		}
		end := byteListChars.skip(s, start)
		if !isOneOf(byteAt(s, end), "]}") {
			return span{}, i
		}
		return span{start, end}, end + 1
	}
	if quoteAt(s, skipStringPrefix(s, i)) != "" {
		quoted := readValue(s, i)
		return quoted.span, quoted.end + len(quoteAt(s, quoted.end))
	}
	end := i
	if m.inline {
		for end < len(s) && s[end] > ' ' && !isOneOf(s[end], ",[]{}\\\"'") {
			end++
		}
	} else {
		end = blockLineEnd(s, i, escapesAt(s, m.start))
	}
	return span{i, i + len(strings.TrimRight(s[i:end], " \t"))}, end
}
