package redact

import (
	"strings"

	"github.com/seenit-kb/seenit/store/lists"
)

// maxBackslashes is how many backslashes escape a character in JSON that is nested four deep.
const maxBackslashes = 15

// afterBackslashes returns the position of the character that the backslashes at i escape, or i if there are none.
func afterBackslashes(s string, i int) int {
	for stop := min(len(s), i+maxBackslashes); i < stop && s[i] == '\\'; {
		i++
	}
	return i
}

// breakLen returns the length of the line break at i, be it real or escaped by JSON or syslog, or 0.
func breakLen(s string, i int) int {
	if i >= len(s) {
		return 0
	}
	switch s[i] {
	case '\n', '\r':
		return 1
	case '\\':
		if j := afterBackslashes(s, i); isOneOf(byteAt(s, j), "nr") {
			return j + 1 - i
		}
	case '#':
		if strings.HasPrefix(s[i:], "#012") || strings.HasPrefix(s[i:], "#015") {
			return len("#012")
		}
	}
	return 0
}

func endsLine(s string, i int) bool { return i >= len(s) || breakLen(s, i) > 0 }

var indentation = newCharset(" \t->")

// startsLine reports whether only indentation, a list's dash or mail quoting comes before position i in its line.
func startsLine(s string, i int) bool {
	i = indentation.skipBack(s, i)
	return byteAt(s, i-1) == '\n' || escapedSpaces.ends(s[:i])
}

// lineEnd returns the position of the next line break of any kind, or len(s).
func lineEnd(s string, i int) int {
	for !endsLine(s, i) {
		i++
	}
	return i
}

// skipBreaks returns the position after the line breaks at i.
func skipBreaks(s string, i int) int {
	for n := breakLen(s, i); n > 0; n = breakLen(s, i) {
		i += n
	}
	return i
}

var escapedSpaces = words(`\n \r \t #012 #011`)

// followsEscape reports whether the letter or digit before i only ends an escape or a colour code.
func followsEscape(s string, i int) bool {
	if escapedSpaces.ends(s[:i]) || byteAt(s, i-3) == '%' {
		return true
	}
	return colourStart(s, i) < i
}

// afterEscape returns the start of the word s[start:end] without the tail of an escape or a colour code before it.
func afterEscape(s string, start, end int) int {
	if !isOneOf(byteAt(s, start-1), `\#%[;`) {
		return start
	}
	for i := min(end, start+len("012")); i > start; i-- {
		if followsEscape(s, i) {
			return i
		}
	}
	return start
}

// startsWord reports whether no letter or digit runs into position i.
func startsWord(s string, i int) bool { return !alnums[byteAt(s, i-1)] || followsEscape(s, i) }

var quoteEntities = words("&quot; &#34; &#39; &#039; &apos; %22 “ ” ‘ ’")

// quoteAt returns the quotation mark at i with the backslashes that escape it, or "".
func quoteAt(s string, i int) string {
	if j := afterBackslashes(s, i); isOneOf(byteAt(s, j), "\"'`") {
		return s[i : j+1]
	}
	if !isOneOf(byteAt(s, i), "&%\xe2") {
		return ""
	}
	return lists.Find(quoteEntities, func(entity string) bool { return strings.HasPrefix(s[i:], entity) })
}
