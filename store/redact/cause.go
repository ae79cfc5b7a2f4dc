package redact

import "strings"

// The checks in this file keep an error's cause from being redacted when its message ends in the name of a secret.

// isCause reports whether the label's value is the start of an error's cause: the name is an exception's or ends a
// clause such as "failed to read the password", or the value is itself the label of what follows.
func (a assignment) isCause(s string) bool {
	text := a.value.in(s)
	if a.value.quoted && !strings.Contains(text, " ") || !blanks[byteAt(s, skipColoursBack(s, a.value.start)-1)] && !a.value.quoted {
		return false
	}
	name, prose := a.name.in(s), proseFollows(s, a.value.end)
	if prose && a.name.isException(s) {
		return true
	}
	if isPasswordLike(strings.TrimSuffix(text, ":")) || isKeyLike(text, true) || a.name.ambiguous && containsUUID(text) {
		return false
	}
	// One word alone may be the password that was refused.
	if a.name.isException(s) || (prose || a.value.quoted || participles.ends(text)) && followsFailure(s, a.name.start) {
		return true
	}
	if a.value.quoted {
		return false
	}
	if prose && (name == "passwd" || name == "chpasswd") && startsMessage(s, a.name.start) {
		return true // the program's own message
	}
	isClass := uppercase[name[0]] && lowercase.containsAny(name) && letters.containsAll(name) && len(name) > len(a.name.word)
	inSentence := wordBefore(s, a.name.start) != "" && !introducers.has(wordBefore(s, a.name.start))
	return strings.HasSuffix(text, ":") || prose && (isClass || quoteAt(s, a.name.end) != "") ||
		isCount(text) && (len(text) < 3 || prose && len(text) == 3) && inSentence
}

var (
	// failureWords are the words that start the name of an exception, or come before a secret's name in its message.
	failureWords = words(`invalid bad wrong incorrect missing expired weak empty malformed unknown illegal unsupported insecure
		cannot can't couldn't could unable failed fail failure error`)
	exceptionModules = []string{"xception", "rror", ".exc."}
	clauseChars      = newCharset(alnumChars + " '\"-_./")
)

// isException recognises keystone.exception.InvalidPassword.
func (n name) isException(s string) bool {
	text := n.in(s)
	dot := strings.LastIndexByte(text, '.')
	class := text[dot+1:]
	return letters.containsAll(class) && uppercase[byteAt(class, 0)] && lowercase.containsAny(class) &&
		(failureWords.starts(class) || containsOneOf(text[:dot+1], exceptionModules))
}

// followsFailure reports whether the clause that ends with the name at i describes a failure to get or use the
// secret. "Failed to log in with password" does not, and neither does a log level.
func followsFailure(s string, i int) bool {
	const maxWords = 6
	clause := s[clauseChars.skipBack(s, i):i]
	for range maxWords {
		clause = strings.TrimRight(clause, ` "'`)
		start := strings.LastIndexByte(clause, ' ') + 1
		word := strings.TrimLeft(clause[start:], `"'`)
		if introducers.has(word) {
			return false
		}
		if failureWords.has(word) && lowercase.containsAny(word) {
			return true
		}
		clause = clause[:start]
	}
	return false
}
