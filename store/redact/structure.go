package redact

import "strings"

// The readers in this file find values that are tied to their name by structure, without a separator such as "=".

// structuredValue reads the value of an XML element, a table row, a name/value pair, a tuple, an SQL clause or a setting.
func structuredValue(s string, n name) value {
	before := byteAt(s, n.start-1)
	if byteAt(s, n.end) == '>' && (before == '<' || before == ':' && isPrefixedTag(s, n.start-1)) {
		return elementText(s, n.end+1)
	}
	if v := tableCell(s, n); !v.empty() {
		return v
	}
	if v := pairedValue(s, n); !v.empty() {
		return v
	}
	if !n.ambiguous && n.in(s) == "PASSWORD" && strings.HasPrefix(s[n.end:], " '") {
		return readValue(s, n.end+1) // ALTER ROLE app PASSWORD 'value'
	}
	if v := tupleValue(s, n); !v.empty() {
		return v
	}
	return settingValue(s, n)
}

// isPrefixedTag reports whether the colon at i ends the namespace prefix of an opening tag.
func isPrefixedTag(s string, i int) bool { return byteAt(s, nameChars.skipBack(s, i)-1) == '<' }

// elementText reads the text at i if a closing tag ends it, which tells it from the placeholder <password>.
func elementText(s string, i int) value {
	const cdata = "<![CDATA["
	closer := "</"
	if strings.HasPrefix(s[i:], cdata) {
		i, closer = i+len(cdata), "]]>"
	}
	length := strings.IndexAny(s[i:], "<>\n")
	if closer != "</" {
		length = strings.Index(upTo(s, i)[i:], closer)
	}
	if length < 0 || !strings.HasPrefix(s[i+length:], closer) || strings.Contains(s[i:i+length], "\n") {
		return value{}
	}
	return value{span{i, i + length}, true}
}

var (
	pairGlue    = newCharset(" \t\r\n\"'\\,:=<>/")
	pairOpeners = newCharset(`"'\<`)
	pairNames   = words("name key option")
)

// pairedValue reads the second half of a pair whose first half is "name: n", in YAML, JSON, XML or a Go struct.
func pairedValue(s string, n name) value {
	lead := strings.TrimSuffix(s[:n.start], "u'")
	labelEnd := pairGlue.skipBack(lead, len(lead))
	if !pairNames.ends(lead[:labelEnd]) {
		return value{}
	}
	near, m := upTo(s, n.end+maxContext), marginOf(s, pairOpeners.skipBack(s, nameStart(s, labelEnd)))
	i := skipPairGlue(near, n.end, m)
	if hasPrefixFold(near[i:], "name>") {
		i = skipPairGlue(near, i+len("name>"), m)
	}
	if !hasPrefixFold(near[i:], "value") {
		if quote := quoteAt(s, n.end); quote != "" && byteAt(s, n.end+len(quote)) == '>' {
			return elementText(s, n.end+len(quote)+1) // <entry key="password">value</entry>
		}
		return value{}
	}
	i += len("value")
	i += len(quoteAt(s, i))
	switch byteAt(s, i) {
	case '>':
		return elementText(s, i+1)
	case ':', '=':
		return valueAfter(s, i+1, true)
	}
	return value{}
}

func skipPairGlue(s string, i int, m margin) int {
	for i < len(s) {
		switch n := breakLen(s, i); {
		case n > 0:
			i = m.skipPrefix(s, i+n)
		case pairGlue[s[i]], skipStringPrefix(s, i) > i:
			i++
		default:
			return i
		}
	}
	return i
}

// tupleValue reads ('X-Auth-Token', 'value'). A longer tuple is more likely a list of names.
func tupleValue(s string, n name) value {
	quote := quoteAt(s, n.end)
	lead := strings.TrimSuffix(strings.TrimSuffix(s[:n.start], quote), "u")
	if quote == "" || !strings.HasSuffix(lead, "(") || byteAt(s, n.end+len(quote)) != ',' {
		return value{}
	}
	v := argumentAfter(s, n.end)
	if !v.quoted || byteAt(s, v.end+len(quote)) != ')' || isWord(v.in(s)) {
		return value{}
	}
	return v
}

// tableCell reads the row "| name | value |" of a two-column table, as command-line clients print them.
func tableCell(s string, n name) value {
	bar := blanks.skip(s, n.end)
	if byteAt(s, bar) != '|' || !strings.HasSuffix(s[:n.start], "| ") {
		return value{}
	}
	start := blanks.skip(s, bar+1)
	end := bareEnd(upTo(s, start), start)
	bar = blanks.skip(s, end)
	if byteAt(s, bar) != '|' || !endsMessage(s, blanks.skip(s, bar+1)) {
		return value{}
	}
	// After a log's prefix, a word may as well be the last heading of a wider table.
	if text := s[start:end]; text == "Value" || isDate(text) || !startsLine(s, n.start-len("| ")) && !isPasswordLike(text) && !isGenerated(text) {
		return value{}
	}
	return value{span: span{start, end}}
}
