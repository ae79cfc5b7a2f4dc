package redact

import "strings"

// isSecret reports whether the value, which must not be empty, is a secret. It rejects a long value only if it is
// quoted, because bare values overlap and reading each to its end would take quadratic time.
func (a assignment) isSecret(s string) bool {
	text := a.value.in(s)
	switch {
	case len(text) > maxContext:
		return !a.value.quoted || !references.starts(text)
	case isPlaceholder(text), isFileName(text), !alnums.containsAny(text) && len(text) < 4:
		return false
	case !a.value.quoted && (isCode(s, a.value.span) || a.passesVariable(s)):
		return false
	case a.name.ambiguous && (isCount(text) || isObjectName(text) || isAddress(text) || a.namesResource(s)):
		return false
	case isEntryPoint(text), containsOneOf(text, validationMessages), a.isTestTime(s):
		return false
	case a.syntax == field:
		return true
	case a.syntax == label && a.isCause(s):
		return false
	case a.name.ambiguous:
		return a.isSecretDespiteAmbiguity(s)
	}
	return a.value.quoted || !a.isProse(s)
}

// passesVariable recognises the keyword argument in connect(password=admin_password, ...), the attribute in
// password = instance.admin_pass, and the function in keystonemiddleware.auth_token:filter_factory.
func (a assignment) passesVariable(s string) bool {
	text := strings.TrimSuffix(a.value.in(s), ").")
	if !identifiers.containsAll(text) {
		return false
	}
	if a.value.start == a.name.end+1 && s[a.name.end] == ':' && strings.Contains(a.name.in(s), ".") {
		return strings.HasSuffix(text, "_factory") || strings.Count(a.name.in(s), ".") > 2 && hasSuffixFold(text, a.name.word)
	}
	isSynonym := strings.HasPrefix(a.name.word, "pass") && passwordVariables.ends(text) // admin_pass=new_password
	if !isSynonym && !hasSuffixFold(strings.TrimSuffix(text, "s"), strings.TrimSuffix(a.name.word, "s")) {
		return false
	}
	next := byteAt(s, a.value.end)
	return next == ',' || next == ')' || next == ';' && endsLine(s, a.value.end+1) || strings.Contains(text, ".") ||
		byteAt(s, a.name.end+1) == ']' && quoteAt(s, a.name.end) != ""
}

var passwordVariables = words("_password .password _pass")

// namesResource recognises the name of a Kubernetes Secret, and the number that OpenFlow calls a flow's cookie.
func (a assignment) namesResource(s string) bool {
	text := a.value.in(s)
	if a.name.word == "cookie" {
		return strings.HasPrefix(text, "0x") || digits.containsAll(strings.TrimSuffix(text, "L"))
	}
	return a.name.word == "secret" && resourceChars.containsAll(text) &&
		(strings.Count(text, "/") == 1 || resourceEndings.ends(text) || containsOneOf(text, generatedResources))
}

var (
	resourceChars      = newCharset(lowerChars + digitChars + "-./")
	resourceEndings    = words("-tls -cert -certs -crt -ca -credentials -creds -config pull-secret")
	generatedResources = []string{"-token-", "-dockercfg-"}
)

// validationMessages are the validation messages that a form or an API returns under a field's name.
var validationMessages = []string{" is required", "ust be ", "ust contain ", "ust not ", "ay not be ", "annot be ", "an't be ", " too short", " too long", " too common", "is invalid"}

// isTestTime recognises test_api_key = 0.14 s.
func (a assignment) isTestTime(s string) bool {
	return strings.HasPrefix(a.name.in(s), "test") && strings.HasPrefix(s[a.value.end:], " s ")
}

func isCount(text string) bool {
	const maxDigits = 5
	return len(text) <= maxDigits && digits.containsAll(strings.TrimPrefix(text, "-"))
}

// isSecretDespiteAmbiguity judges "token: x" and "--secret x", which most often are not about a secret's value.
func (a assignment) isSecretDespiteAmbiguity(s string) bool {
	text, before := a.value.in(s), wordBefore(s, a.name.start)
	switch {
	case a.syntax == label && harmlessQualifiers.has(before):
		return len(text) >= minTokenLength && isRandom(text)
	case isRandom(text):
		return true
	case a.syntax == label && !startsLine(s, a.name.start):
		return startsMessage(s, a.name.start) && endsMessage(s, a.value.end) && !a.value.quoted && !messageWords.has(text) && !participles.ends(text)
	}
	return a.value.quoted || !messageWords.has(text) && !proseFollows(s, a.value.end)
}

// isProse recognises "cannot read password: permission denied" and "the --password option".
func (a assignment) isProse(s string) bool {
	text := a.value.in(s)
	if !isWord(text) {
		return false
	}
	if messageWords.has(strings.TrimRight(text, ":.!?")) || strings.HasSuffix(text, ":") {
		return true
	}
	if a.syntax == flag {
		isUsage := !lowercase.containsAny(text) && hasSuffixFold(text, a.name.word) // --password PASSWORD
		return isUsage || optionWords.has(strings.TrimSuffix(text, "."))
	}
	if uppercase[s[a.name.start]] && participles.ends(text) && byteAt(s, a.value.end) == ' ' {
		return true // ResetPassword: started in 2 ms
	}
	before := wordBefore(s, a.name.start)
	return before != "" && !introducers.has(before) && proseFollows(s, a.value.end)
}

var (
	// introducers come before a name whose value is about to be given: "logging in with password: ...".
	introducers = words("with using and my")
	optionWords = words("option options flag argument parameter switch requires")
	participles = words("ed ing")
)
