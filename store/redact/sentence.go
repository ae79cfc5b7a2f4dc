package redact

import "strings"

// The readers in this file find values that only words or a space part from their name.

var (
	// settingCommands take a setting's name and then its value.
	settingCommands = []string{"iniset", "crudini", "openstack-config", "configure", "config", "nmcli", "setx", "setenv", "ENV"}
	// valueOptions give the value of a setting that the argument before them named.
	valueOptions = words("-v --value")

	copulas      = words("is was is: was:")
	prepositions = words("for of")
	changes      = words("set reset changed updated")
)

// settingValue reads the value in "iscsiadm -n NAME -v VALUE", "aws configure set NAME VALUE" and "requirepass VALUE".
func settingValue(s string, n name) value {
	near := upTo(s, n.end)
	arg := nextArgument(near, n.end)
	if arg.empty() {
		return value{}
	}
	if option, _, joined := strings.Cut(arg.in(s), "="); valueOptions.has(option) {
		switch {
		case !joined:
			return argumentAfter(s, arg.end)
		case arg.quoted:
			return value{span{arg.start + len(option) + 1, arg.end}, true}
		}
		return readValue(s, arg.start+len(option)+1)
	}
	for n.directive && !arg.empty() && strings.HasPrefix(arg.in(s), "--") {
		arg = nextArgument(near, arg.end) // rootpw --plaintext VALUE
	}
	text := arg.in(s)
	if arg.empty() || text[0] == '-' || !arg.quoted && (messageWords.has(text) || proseFollows(s, arg.end) && !isPasswordLike(text)) {
		return value{}
	}
	if !n.directive && !isSetBy(s, n, text) {
		return value{}
	}
	return readToEnd(s, arg, near)
}

// isSetBy reports whether the command that n is an argument of gives it the value text. The names of such commands
// are everyday words too, so a plain word counts only as the last argument.
func isSetBy(s string, n name, text string) bool {
	if n.start == 0 || !belongsToCommand(s, n.start-1, settingCommands) {
		return false
	}
	if isPasswordLike(text) {
		return !n.ambiguous || isRandom(text)
	}
	before := s[max(0, n.start-maxContext):n.start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	return !n.ambiguous && containsOneOf(before, setVerbs)
}

var setVerbs = []string{"iniset ", "--set ", "config set ", "configure set ", "set'", `set"`, `set\`, "nmcli "}

// readToEnd returns v, which was read in near, with the rest of it if near cut it short.
func readToEnd(s string, v value, near string) value {
	if v.end == len(near) {
		v.end = bareEnd(s, v.start)
	}
	return v
}

// sentenceValue reads "password VALUE", "the password is VALUE" and "Password for user bob: VALUE". So little marks
// the value that it must itself look like a secret.
func sentenceValue(s string, n name) value {
	const maxWords = 7
	near := upTo(s, n.end)
	i := n.end
	if byteAt(s, i) != ' ' || byteAt(s, n.start-1) == '/' {
		return value{}
	}
	// A bare name is followed by a token's id or a secret's name as often as by its value.
	linked, hasOwner, previous := !n.ambiguous, false, wordBefore(s, n.start)
	for count := range maxWords {
		i = skipPadding(near, i)
		if v := readValue(near, i); linked && !v.empty() && n.fitsSentence(s, v, previous, count) {
			return readToEnd(s, v, near)
		}
		start := i
		for !endsLine(near, i) && !blanks[near[i]] {
			i++
		}
		word := s[start:i]
		hasOwner = hasOwner || count == 0 && prepositions.has(word)
		linked = copulas.has(word) || hasOwner && strings.HasSuffix(word, ":") && !n.ambiguous ||
			(word == "to" || word == "to:") && (changes.has(previous) || n.followsChange(s))
		if word == "" || strings.HasSuffix(word, ".") || !linked && !hasOwner && !changes.has(word) && !auxiliaries.has(word) {
			break
		}
		linked = linked || word == "now" && copulas.has(previous)
		previous = word
	}
	return value{}
}

var auxiliaries = words("has been now successfully used")

func (n name) followsChange(s string) bool {
	before := wordBefore(s, n.start)
	if before == "the" {
		before = wordBefore(s, n.start-len("the "))
	}
	return changes.has(before)
}

// fitsSentence judges the value v, which follows the word previous and stands count words after the name.
func (n name) fitsSentence(s string, v value, previous string, count int) bool {
	text := v.in(s)
	switch {
	case n.ambiguous:
		return len(text) >= minTokenLength && isRandom(text) && !isAddress(text)
	case count == 0 && !v.quoted:
		// In "reset_password abc123" the name is more likely a command's or a test's.
		isNoun := len(n.word) == n.len() && !n.short || n.word == "key" && isGenerated(text)
		return isNoun && isPasswordLike(text)
	case isPasswordLike(text):
		return true
	case v.quoted:
		return !messageWords.has(text) && !strings.Contains(text, " ") && !n.short && !isOneOf(s[v.start], closers+".+") &&
			(copulas.has(previous) && count == 1 || count == 0 && introducers.has(previous))
	}
	// What was typed at a prompt.
	return n.in(s) == "Password" && strings.HasSuffix(previous, ":") && endsMessage(s, v.end) && alnums.holdsAll(text) &&
		!capitals[text[0]] && !messageWords.has(text)
}
