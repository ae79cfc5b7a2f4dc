package logtext

import (
	"cmp"
	"encoding/binary"
	"html"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Visible returns one line as a terminal would show it: without colour codes and other
// control sequences, and with only the last of the texts that carriage returns overwrite.
// Its characters are [lex.Normalize]d.
func Visible(s string) string {
	s = strings.TrimRight(s, "\r")
	hasControl, isASCII := classify(s)
	if hasControl {
		s = withoutControl(s)
	}
	switch {
	case isASCII:
		return s
	case strings.Contains(s, `"`): // any curly quotes are the program's own, and may be inside a JSON string
		return lex.Normalize(s)
	}
	return lex.StraightenQuotes(lex.Normalize(s))
}

func withoutControl(s string) string {
	// The text since the last carriage return is printed[start:], and shown is the last one before it.
	var printed strings.Builder
	printed.Grow(len(s))
	start, shown := 0, ""
	for i := 0; i < len(s); {
		if n := lex.Span(s[i:], isOrdinary); n > 0 {
			printed.WriteString(s[i : i+n])
			i += n
			continue
		}
		if n := escapeLength(s[i:]); n > 0 {
			i += n
			if s[i-1] == 'K' && printed.Len() == start { // the line was erased
				shown = ""
			}
			i += consoleNoteLength(s[i:])
			continue
		}
		switch c := s[i]; {
		case c == '\r':
			start, shown = printed.Len(), cmp.Or(printed.String()[start:], shown)
		case c >= ' ' && c != 0x7f, c == '\t':
			printed.WriteByte(c)
		}
		i++
	}
	return cmp.Or(printed.String()[start:], shown)
}

// isOrdinary accepts the bytes that neither are a control character nor can start the spelling of one.
func isOrdinary(c byte) bool { return ordinary[c] }

var ordinary = func() (table [256]bool) {
	for c := byte(' '); c < 0x7f; c++ {
		table[c] = strings.IndexByte(`[#^\`, c) < 0
	}
	return table
}()

func classify(s string) (hasControl, isASCII bool) {
	isASCII = true
	for start := 0; start < len(s); start += 8 {
		// The last word overlaps the one before, so that it too has eight bytes.
		if at := min(start, len(s)-8); at >= 0 && isPlainWord(binary.LittleEndian.Uint64([]byte(s[at:at+8]))) {
			continue
		}
		for i := start; i < min(start+8, len(s)); i++ {
			switch c := s[i]; {
			case ordinary[c]:
			case c > 0x7f:
				isASCII = false
			case c < ' ' && c != '\t', c == 0x7f:
				hasControl = true
			case c == '[' && !hasControl:
				hasControl = i+2 < len(s) && lex.IsDigit(s[i+1]) && bareColourLength(s[i:]) > 0
			}
		}
	}
	return hasControl, isASCII
}

// isPlainWord reports whether all eight bytes of a word are printable ASCII other than "[".
func isPlainWord(word uint64) bool {
	const each, highBits = 0x0101010101010101, 0x8080808080808080
	below, above, bracket := word-' '*each, word+each, (word^'['*each)-each
	return (word|below|above|bracket)&highBits == 0
}

// escapeSpellings are the ways in which the escape character survives in a log.
var escapeSpellings = []string{"\x1b", "#033", "^[", `\u001b`, `\x1b`, `\033`, `\e`, "\u241b", "\ufffd"}

// escapeLength returns the length of the control sequence that s starts with.
func escapeLength(s string) int {
	switch s[0] {
	case '[':
		return bareColourLength(s)
	case 0x1b, '#', '^', '\\', 0xe2, 0xef:
	default:
		return 0
	}
	for _, escape := range escapeSpellings {
		if escape[0] != s[0] {
			continue
		}
		if rest, ok := strings.CutPrefix(s, escape); ok && strings.HasPrefix(rest, "[") {
			n := 1 + lex.Span(lex.Head(rest[1:], 32), func(c byte) bool { return '0' <= c && c <= '?' })
			return min(len(s), len(escape)+n+1)
		}
	}
	switch {
	case s[0] != 0x1b:
		return 0
	case strings.HasPrefix(s, "\x1b]"): // a title or link, up to its terminator
		return 2 + lex.Span(s[2:], func(c byte) bool { return c >= ' ' })
	case strings.HasPrefix(s, "\x1b("):
		return min(len(s), 3)
	}
	return min(len(s), 2)
}

// consoleNoteLength measures the note that Jenkins hides between two colour codes: "ha:" and Base64.
func consoleNoteLength(s string) int {
	if !lex.HasAnyPrefix(s, "ha:////", "ha:AAAA") {
		return 0
	}
	return lex.Span(s, func(c byte) bool { return lex.IsAlnum(c) || strings.IndexByte(":/+=", c) >= 0 })
}

// bareColourLength recognises a colour code whose escape character was lost: "[01;31m".
func bareColourLength(s string) int {
	n := 1 + lex.Span(lex.Head(s[1:], 16), func(c byte) bool { return lex.IsDigit(c) || c == ';' })
	if n == 1 || n == len(s) || s[n] != 'm' || lex.HasAnyPrefix(s[n+1:], "]", "s]", "s,", "s ", "in") {
		return 0
	}
	return n + 1
}

var markup = regexp.MustCompile("\\{(?:code|noformat|quote|panel|color)(?::[^}]*)?\\}|^\\s*```\\w*|```\\s*$|</?(?:pre|code|p|tt)>|<br ?/?>")

var (
	tags     = []string{"{code", "{noformat", "{quote", "{panel", "{color", "```", "<pre>", "</pre>", "<code>", "</code>", "<p>", "</p>", "<tt>", "</tt>", "<br"}
	entities = []string{"&quot;", "&lt;", "&gt;", "&#39;", "&nbsp;"}
)

// stripMarkup removes what trackers put around a log.
func stripMarkup(s string) string {
	if lex.ContainsAny(s, "<", "{", "`") && lex.ContainsAny(s, tags...) {
		s = markup.ReplaceAllLiteralString(s, "")
	}
	if strings.Contains(s, "&") && lex.ContainsAny(s, entities...) {
		s = html.UnescapeString(strings.ReplaceAll(s, "&nbsp;", " "))
	}
	return s
}
