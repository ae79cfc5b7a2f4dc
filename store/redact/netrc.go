package redact

import "strings"

var netrcRules = []rule{
	single("machine", findNetrcPassword), // machine HOST login USER password VALUE
	single("default", findNetrcPassword), // default login USER password VALUE
}

var netrcFields = words("login account port")

// findNetrcPassword reads an entry of a .netrc file, whose names and values are separated only by white space.
func findNetrcPassword(s string, cue span) span {
	if !startsWord(s, cue.start) || !lowercase.containsAll(cue.in(s)) {
		return span{}
	}
	near, word, hasHost := upTo(s, cue.end+maxContext), cue, false
	if cue.in(s) == "default" && !endsLine(s, cue.end) && !strings.HasPrefix(s[blanks.skip(near, cue.end):], "login") {
		return span{}
	}
	m := marginOf(s, cue.start)
	if cue.in(s) == "machine" {
		word = netrcWord(near, word.end, m)
		hasHost = strings.Contains(word.in(s), ".")
	}
	hasLogin := false
	for word = netrcWord(near, word.end, m); netrcFields.has(word.in(s)); word = netrcWord(near, word.end, m) {
		word, hasLogin = netrcWord(near, word.end, m), true
	}
	if word.in(s) != "password" {
		return span{}
	}
	first := netrcWord(near, word.end, m)
	if first.empty() || !blanks.containsAll(s[word.end:first.start]) || !hasLogin && !hasHost && netrcWord(near, first.end, m).in(s) != "login" {
		return span{}
	}
	v := readValue(s, first.start)
	if !v.quoted && messageWords.has(v.in(s)) {
		return span{}
	}
	return unlessPlaceholder(s, v.span)
}

// netrcWord returns the word after the white space at i. It is empty if there is no such space.
func netrcWord(s string, i int, m margin) span {
	start := blanks.skip(s, i)
	for breakLen(s, start) > 0 {
		start, _ = m.lineBelow(s, start)
	}
	end := start
	for start > i && !endsLine(s, end) && !blanks[s[end]] {
		end++
	}
	return span{start, end}
}
