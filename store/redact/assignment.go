package redact

import "strings"

// A syntax is a way of assigning a value to a name. The more a syntax resembles prose, the
// more its value must look like a secret.
type syntax int

const (
	field syntax = iota // name=value, "name": value, <name>value
	label               // name: value
	flag                // --name value
)

// An assignment is a secret's name with the value that follows it, which may or may not be the secret.
type assignment struct {
	name   name
	syntax syntax
	value  value
}

// findSecret returns the secret that n is set to.
func (n name) findSecret(s string) span {
	a := n.assignment(s)
	if a.value.empty() {
		a.syntax, a.value = field, sentenceValue(s, n)
	}
	if a.value.empty() || !a.isSecret(s) {
		return span{}
	}
	if !a.value.quoted && strings.HasPrefix(s[a.value.end-1:], ": ") && a.value.len() > 1 {
		a.value.end-- // the colon before an error's cause
		return a.value.span
	}
	if a.syntax == label && !a.value.quoted && startsMessage(s, n.start) {
		a.value.end = phraseEnd(s, a.value.end)
	}
	return a.value.span
}

// findKey returns the generated key that the opaque name n is set to.
func (n name) findKey(s string) span {
	near := s[:min(len(s), n.end+maxContext/2)]
	if !hasBase64Run(near[n.end:], minKeyLength) {
		return span{}
	}
	v := n.assignment(near).value
	// A bare "key", or the key of a map's entry, is as often a digest or an id.
	isQualified := n.len() > len(n.word) && letters.containsAny(s[n.start:n.end-len(n.word)]) && n.word == "key"
	if v.empty() || isFileName(v.in(s)) || !isKeyLike(v.in(s), isQualified) {
		return span{}
	}
	return readToEnd(s, v, near).span
}

// assignment reads what follows the name. The value is empty if the name is merely mentioned.
func (n name) assignment(s string) assignment {
	nameEnd := skipColours(s, n.end)
	quote := quoteAt(s, nameEnd)
	afterName := nameEnd + len(quote)
	if byteAt(s, afterName) == ']' && byteAt(s, skipPadding(s, afterName+1)) == '=' {
		afterName++ // user[password]=value
	}
	i := skipPadding(s, afterName)
	switch rest := s[i:]; {
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"):
		return assignment{}
	case strings.HasPrefix(rest, "-> ") && strings.HasSuffix(s[:bareEnd(upTo(s, i), i+len("-> "))], n.in(s)):
		return assignment{} // a branch that git fetched
	case strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "->"):
		return assignment{n, field, valueAfter(s, i+2, true)}
	case hasPrefixFold(rest, "%3D"):
		return assignment{n, field, encodedValue(s, i+len("%3D"))}
	case strings.HasPrefix(rest, "="):
		if i == afterName && blanks[byteAt(s, i+1)] {
			return assignment{n, label, valueAfter(s, i+1, false)} // most often an empty value
		}
		return assignment{n, field, valueAfter(s, i+1, quote != "")}
	case strings.HasPrefix(rest, ":") && quote != "" && byteAt(s, n.start-1) == '/':
		return assignment{n, field, valueOfPath(s, i+1)}
	case strings.HasPrefix(rest, ":") && quote != "" && wordBefore(s, n.start-len(quote)) == "":
		return assignment{n, field, valueAfter(s, i+1, true)}
	case strings.HasPrefix(rest, ":") && !n.isPathSegment(s):
		return assignment{n, label, valueAfter(s, i+1, quote != "")}
	case n.isFlag(s) && !strings.HasPrefix(rest, "is "):
		return assignment{n, flag, argumentAfter(s, nameEnd)}
	}
	return assignment{n, field, structuredValue(s, n)}
}

// valueAfter reads the value that follows a separator ending at i.
func valueAfter(s string, i int, nameIsQuoted bool) value {
	start := skipPadding(s, i)
	if quote := quoteAt(s, start); quote != "" && !nameIsQuoted && closesString(s, start+len(quote)) {
		return value{}
	}
	switch c := byteAt(s, start); {
	case c == '[' && quoteAt(s, skipStringPrefix(s, start+1)) != "":
		return readValue(s, start+1) // "name": ["value"]
	case c == '[' && s[start-1] == ':' && !strings.HasPrefix(s[start:], Mark):
		return readValue(s, start+1) // map[name:[value]]
	case opensBlockScalar(s, start):
		return value{}
	case c == '{' && (quoteAt(s, skipStringPrefix(s, start+1)) != "" || startsField(s, start+1)):
		return value{} // a nested object, whose fields are judged separately
	case c == '&' || c == ';' || c == ',':
		if startsField(s, start+1) {
			return value{}
		}
	}
	if start > i && s[i-1] == '=' && startsNamedField(s, start) && s[i-2] != ' ' {
		return value{} // name= next=value
	}
	return readValue(s, start)
}

// valueOfPath reads what follows a quoted path or URL and its colon. That is an error's cause, as in
// Get "https://host/token": EOF, unless the path is a key in a record and its value one quoted word.
func valueOfPath(s string, i int) value {
	if quoteAt(s, skipStringPrefix(s, skipPadding(s, i))) == "" {
		return value{}
	}
	v := valueAfter(s, i, true)
	if strings.Contains(v.in(s), " ") {
		return value{}
	}
	return v
}

// closesString reports whether the quote that ends at i closes a string, as in print("password: ", x).
func closesString(s string, i int) bool {
	c := byteAt(s, i)
	return c <= ' ' || isOneOf(c, closers+"+.") && !alnums[byteAt(s, i+1)]
}

// encodedValue reads a value in a query string that is itself a query parameter.
func encodedValue(s string, start int) value {
	end := start
	for end < len(s) && (nameChars[s[end]] || s[end] == '%' && !strings.HasPrefix(s[end:], "%26")) {
		end++
	}
	return value{span: span{start, end}}
}

// phraseEnd extends a value that ends at i over any plain words that fill the rest of its line.
func phraseEnd(s string, i int) int {
	end := phraseChars.skip(upTo(s, i), i)
	if !endsMessage(s, end) {
		return i
	}
	return i + len(strings.TrimRight(s[i:end], " "))
}

var phraseChars = newCharset(alnumChars + " ")
