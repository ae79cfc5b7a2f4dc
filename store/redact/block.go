package redact

import "strings"

var blockRules = []rule{
	{"PRIVATE KEY-----", findKeyBlock},       // PEM and OpenSSH
	{"PRIVATE KEY BLOCK-----", findKeyBlock}, // PGP
}

const (
	// maxBlock is how far END may be from its BEGIN: room for a large key with a long log prefix on every line.
	maxBlock = 64 << 10
	// maxPreamble is how many lines of headers may come before the key in a block that was cut off.
	maxPreamble = 4
	// minKeyLine is the length from which base64 is taken for key material wherever it stands in a line.
	minKeyLine = 40
)

var (
	keyTypeChars = newCharset(upperChars + digitChars + " ")
	blockHeaders = words("Proc-Type: Version: Comment:")
)

// findKeyBlock hides the key material line by line, so that the armour and any log prefixes stay.
func findKeyBlock(found []span, s string, cue span) []span {
	if !strings.Contains(s[keyTypeChars.skipBack(s, cue.start):cue.start], "BEGIN ") {
		return found
	}
	block, closed := s, false
	if length := strings.Index(s[cue.end:], "-----"); length >= 0 {
		block = s[:cue.end+length]
		closed = length <= maxBlock && strings.HasPrefix(s[len(block):], "-----END")
	}
	first := span{cue.end, lineEnd(block, cue.end)}
	found = appendSpan(found, flattenedKey(block, first, closed && first.end == len(block)))
	preamble := maxPreamble
	if len(found) > 0 || strings.Contains(first.in(s), Mark) {
		preamble = 0
	}
	for end := first.end; end < len(block); {
		start := skipBreaks(block, end)
		end = lineEnd(block, start)
		key := keyInLine(block, span{start, end}, closed && end < len(block))
		switch {
		case !key.empty(), strings.Contains(block[start:end], Mark):
			preamble = 0
		case preamble > 0:
			preamble--
		case !closed:
			return found
		}
		found = appendSpan(found, key)
	}
	return found
}

// flattenedKey finds a key whose line breaks became spaces or were dropped. whole says that END follows the line.
func flattenedKey(s string, line span, whole bool) span {
	start := blanks.skip(s, line.start)
	text := strings.TrimRight(s[start:line.end], " ")
	first := text[:base64Std.skip(text, 0)]
	if whole && (first == text || isKeyMaterial(first) || blockHeaders.starts(text)) {
		return span{start, start + len(text)}
	}
	key := span{start, start}
	for i := start; i < line.end; i = blanks.skip(s, key.end) {
		end := base64Std.skip(s, i)
		if !isKeyMaterial(s[i:end]) {
			break
		}
		key.end = end
	}
	return key
}

// keyInLine finds the base64 in one line of a block. inside says that the line lies wholly between BEGIN and END.
func keyInLine(s string, line span, inside bool) span {
	for i := line.start; i < line.end; i++ {
		end := base64Std.skip(s[:line.end], i)
		if end-i >= minKeyLine && isKeyMaterial(s[i:end]) {
			return span{i, end}
		}
		i = end
	}
	text := strings.TrimRight(line.in(s), " \t\"',\\")
	last := span{line.start + base64Std.skipBack(text, len(text)), line.start + len(text)}
	standsAlone := last.start == line.start || isOneOf(s[last.start-1], " \t\"'>|")
	if standsAlone && (inside || isKeyMaterial(last.in(s)) && !isWord(last.in(s))) {
		return last
	}
	return span{}
}

func isKeyMaterial(word string) bool {
	return len(word) >= minTokenLength && uppercase.containsAny(word)
}
