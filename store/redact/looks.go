package redact

import "strings"

// The tests in this file judge a value by its looks, where its place alone does not make it a secret.

var (
	passwordSymbols = newCharset("!@#$%^&*+")
	hexDigits       = newCharset(digitChars + "abcdefABCDEF")
	uuidChars       = newCharset(digitChars + "abcdef-")

	// numberedTerms take a number and are no passwords: sha256, x509, instance-0001.
	numberedTerms = words("sha md base utf pbkdf argon scram aes rsa tls tlsv ipv x v http oauth python win req instance node")
)

// isPasswordLike reports whether text mixes letters with digits or symbols as passwords do, and as the words, names
// and numbers of a message do not.
func isPasswordLike(text string) bool {
	const minLength = 6
	text = strings.TrimRight(text, ".!?")
	if len(text) < minLength || !letters.holdsSome(text) || !digits.holdsSome(text) && !passwordSymbols.holdsSome(text[1:]) {
		return false
	}
	if isPlaceholder(text) || isFileName(text) || isAddress(text) || holdsUUID(text) || isDate(text) || isOneOf(text[len(text)-1], ":-") ||
		strings.ContainsAny(strings.TrimRight(text, "="), " ([{<=") || strings.Count(text, ".") > 1 || strings.Count(text, ":") > 1 || isOneOf(text[0], "-*") {
		return false
	}
	stem := text[:letters.skip(text, 0)]
	number, hyphenated := strings.CutPrefix(text[len(stem):], "-")
	isCode := hyphenated && capitals.holdsAll(stem) && digits.holdsAll(number) // ORA-01017
	isMeasure := stem == "" && units.has(strings.TrimLeft(text, digitChars+"-"))
	return !isCode && !isMeasure && (!numberedTerms.has(stem) || len(stem) == 1 && isGenerated(text))
}

var units = words("bit bits byte bytes char chars character characters digit digits days hours minutes seconds")

// isGenerated reports whether text changes between capitals, small letters and digits more often than a name does.
func isGenerated(text string) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		before, c := text[i-1], text[i]
		if capitals[c] && !capitals[before] && alnums[before] || digits[c] && letters[before] || smalls[c] && digits[before] {
			changes++
		}
	}
	return capitals.holdsSome(text) && smalls.holdsSome(text) && changes*6 > len(text) && (digits.holdsSome(text) || changes*4 > len(text))
}

const minKeyLength = 20

// holdsRun reports whether text holds so many bytes of base64 in a row, counting two for padding.
func holdsRun(text string, length int) bool {
	length -= len("==")
	for end := length; end <= len(text); {
		start := base64Any.skipBack(text, end)
		if end-start >= length {
			return true
		}
		end = start + length
	}
	return false
}

// isKeyLike reports whether text looks like a generated key. Digests and ids are written in one case too, as hex
// or base32, so those count only if oneCase is set.
func isKeyLike(text string, oneCase bool) bool {
	const minHexLength = 32
	body := strings.TrimRight(text, "=")
	if hexDigits.holdsAll(body) {
		return oneCase && len(body) >= minHexLength
	}
	if oneCase && len(body) >= minHexLength && alnums.holdsAll(body) && isRandom(body) && !smalls.holdsSome(body) {
		return true // base32
	}
	if len(text) < minKeyLength || !base64Any.holdsAll(body) || strings.HasPrefix(body, "AAAA") || holdsUUID(body) || holdsDigest(body) {
		return false // SSH's public keys start with AAAA
	}
	return body != text && len(text)%4 == 0 || isGenerated(body) && strings.Count(body, "-")+strings.Count(body, "_") <= len(body)/10
}

func holdsDigest(text string) bool {
	const minLength = 24
	for i := 0; i < len(text); i++ {
		end := hexDigits.skip(text, i)
		if end-i >= minLength && !capitals.holdsSome(text[i:end]) {
			return true
		}
		i = end
	}
	return false
}

// isDate reports whether text starts as 2024-05-06 does.
func isDate(text string) bool {
	return digits.skip(text, 0) == len("2024") && byteAt(text, 4) == '-' && digits.skip(text, 5) == len("2024-05") && byteAt(text, 7) == '-'
}

func holdsUUID(text string) bool {
	const tail = "-0000-0000-0000-000000000000"
	for i := 0; i+len(tail) <= len(text); i++ {
		if text[i] == '-' && text[i+5] == '-' && text[i+10] == '-' && text[i+15] == '-' && uuidChars.holdsAll(text[i:i+len(tail)]) {
			return true
		}
	}
	return false
}

// isAddress reports whether text is a URL, whose own secrets other rules find.
func isAddress(text string) bool {
	scheme, _, ok := strings.Cut(text, "://")
	return ok && nameChars.holdsAll(scheme)
}
