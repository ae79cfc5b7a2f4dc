package redact

import (
	"strings"

	"github.com/seenit-kb/seenit/store/literal"
)

var headerRules = []rule{
	single("authorization", findAuthorization), // Proxy-Authorization: Basic VALUE
	single("bearer ", findBearerToken),         // sending Bearer VALUE
	single("cookie", findCookies),              // Set-Cookie: id=VALUE; Path=/
	single("auth", findRegistryAuth),           // {"auth": "VALUE"}
}

var authSchemes = words("basic bearer token digest negotiate ntlm oauth apikey aws aws4-hmac-sha256 sharedkey splunk")

// headerValue returns the position of the value of the header whose name ends at i, and the quote that opens it.
func headerValue(s string, i int) (start int, quote string, ok bool) {
	nameQuote := quoteAt(s, i)
	i = skipPadding(s, i+len(nameQuote))
	if c := byteAt(s, i); c != ':' && c != '=' && (c != ',' || nameQuote == "") {
		return 0, "", false
	}
	if byteAt(s, i+1) == '>' {
		i++
	}
	i = skipPadding(s, i+1)
	if byteAt(s, i) == '[' && !strings.HasPrefix(s[i:], Mark) {
		i++
	}
	i = skipStringPrefix(s, i)
	quote = quoteAt(s, i)
	return i + len(quote), quote, true
}

// headerEnd returns the end of a header value that may hold spaces and quoted parameters.
func headerEnd(s string, start int) int {
	i := start
	for !endsLine(s, i) && colourLen(s, i) == 0 {
		quote := quoteAt(s, i)
		if quote == "" {
			i++
			continue
		}
		end, closed := closingQuote(upTo(s, i), i+len(quote), quote)
		if s[i-1] != '=' || !closed || closesString(s, i+len(quote)) {
			break
		}
		i = end + len(quote)
	}
	return start + len(strings.TrimRight(s[start:i], " "))
}

// findAuthorization keeps the scheme, which helps to tell failures apart, and hides the credentials.
func findAuthorization(s string, cue span) span {
	start, _, ok := headerValue(s, cue.end)
	if !ok {
		return span{}
	}
	schemeEnd := nameChars.skip(upTo(s, start), start)
	hasScheme := byteAt(s, schemeEnd) == ' ' && authSchemes.has(s[start:schemeEnd])
	if hasScheme {
		start = skipPadding(s, schemeEnd)
	} else if byteAt(s, schemeEnd) == ' ' && isWord(s[start:schemeEnd]) && startsRandomToken(s, schemeEnd+1) {
		start = schemeEnd + 1 // a vendor's own scheme
	}
	secret := unlessPlaceholder(s, span{start, bareEnd(s, start)})
	text := secret.in(s)
	switch {
	case secret.empty():
		return span{}
	case !hasScheme && len(text) <= maxContext && !isRandom(text):
		return span{}
	case messageWords.has(text), isWord(text) && len(text) <= maxContext && proseFollows(s, secret.end):
		return span{}
	case hasScheme && isParameter(s, start):
		secret.end = headerEnd(s, start)
	}
	return secret
}

// isParameter tells the name=value at i from base64 that ends in padding.
func isParameter(s string, i int) bool {
	end := identifiers.skip(upTo(s, i), i)
	return byteAt(s, end) == '=' && (alnums[byteAt(s, end+1)] || alnums[byteAt(s, end+1+len(quoteAt(s, end+1)))])
}

var bearerChars = newCharset(alnumChars + "-._~+/=")

func startsRandomToken(s string, i int) bool {
	end := bearerChars.skip(upTo(s, i), i)
	return end-i >= minTokenLength && isRandom(s[i:end])
}

func findBearerToken(s string, cue span) span {
	if !isRandom(s[cue.end:bearerChars.skip(upTo(s, cue.end), cue.end)]) {
		return span{}
	}
	return span{cue.end, bearerChars.skip(s, cue.end)}
}

// findCookies hides a whole list of cookies, since a cookie's name does not show whether it holds a session.
func findCookies(s string, cue span) span {
	if isOneOf(byteAt(s, cue.end), "sS") {
		cue.end++
	}
	start, _, ok := headerValue(s, cue.end)
	if !ok {
		return span{}
	}
	nameEnd := nameChars.skip(upTo(s, start), start)
	if nameEnd == start || byteAt(s, nameEnd) != '=' {
		return span{}
	}
	end := readCookie(s, start)
	for strings.HasPrefix(s[end:], ";") {
		next := blanks.skip(s, end+1)
		if !alnums[byteAt(s, next)] && byteAt(s, next) != '_' {
			break
		}
		end = readCookie(s, next)
	}
	return span{start, end}
}

// readCookie returns the end of the cookie or attribute at i.
func readCookie(s string, i int) int {
	const date = "Wed, 21 Oct 2015 07:28:00 GMT"
	end := nameChars.skip(s, i)
	if byteAt(s, end) != '=' {
		return end
	}
	if near := s[end:min(len(s), end+1+len(date))]; literal.HasPrefixFold(s[i:], "expires=") && lineEnd(near, 0) == len(near) {
		if at := strings.Index(near, " GMT"); at >= 0 {
			return end + at + len(" GMT")
		}
	}
	quote := quoteAt(s, end+1)
	if quote != "" && closesString(s, end+1+len(quote)) {
		return end + 1
	}
	v := readValue(s, end+1)
	if v.quoted {
		return v.end + len(quoteAt(s, v.end))
	}
	return v.end
}

// findRegistryAuth hides the base64 of user:password that Docker and npm keep under "auth" and "_auth".
func findRegistryAuth(s string, cue span) span {
	const minLength = 8
	start, quote, ok := headerValue(s, cue.end)
	if !ok || !startsWord(s, cue.start) {
		return span{}
	}
	end := base64Std.skip(upTo(s, start), start)
	text := s[start:end]
	quotedBase64 := quote != "" && len(text)%4 == 0 && len(text) >= minLength && quoteAt(s, end) == quote &&
		uppercase.containsAny(text[1:]) && lowercase.containsAny(text)
	randomBase64 := isRandom(text) && uppercase.containsAny(text) && !isOneOf(byteAt(s, end), "_-.")
	if !quotedBase64 && !randomBase64 {
		return span{}
	}
	return span{start, base64Std.skip(s, start)}
}
