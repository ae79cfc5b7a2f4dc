// Package lex recognises the smallest pieces of a log: classes of bytes, fields,
// words, timestamps, and the names of exceptions and files. It works on bytes,
// without regexps, because it runs on every line.
package lex

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// IsDigit accepts 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsUpper accepts A to Z.
func IsUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// IsLower accepts a to z.
func IsLower(c byte) bool { return 'a' <= c && c <= 'z' }

// IsLetter accepts the ASCII letters.
func IsLetter(c byte) bool { return IsUpper(c) || IsLower(c) }

// IsAlnum accepts the ASCII letters and digits.
func IsAlnum(c byte) bool { return IsLetter(c) || IsDigit(c) }

// IsSpace accepts a space or a tab.
func IsSpace(c byte) bool { return c == ' ' || c == '\t' }

// IsHex accepts the hexadecimal digits, in either case.
func IsHex(c byte) bool { return IsDigit(c) || ('a' <= c|0x20 && c|0x20 <= 'f') }

// IsWordByte accepts letters, digits, the underscore, and the bytes of characters beyond ASCII.
func IsWordByte(c byte) bool { return IsAlnum(c) || c == '_' || c >= 0x80 }

// IsNameByte accepts the bytes of a qualified name such as java.util.Map$Entry.
func IsNameByte(c byte) bool { return IsAlnum(c) || c == '_' || c == '.' || c == '$' }

// Span returns the length of the longest prefix of s whose bytes pass the test.
func Span(s string, test func(byte) bool) int {
	for i := range len(s) {
		if !test(s[i]) {
			return i
		}
	}
	return len(s)
}

// All reports whether s is not empty and all its bytes pass the test.
func All(s string, test func(byte) bool) bool { return s != "" && Span(s, test) == len(s) }

// Any reports whether some byte of s passes the test.
func Any(s string, test func(byte) bool) bool {
	return Span(s, func(c byte) bool { return !test(c) }) < len(s)
}

// Trim removes the bytes that pass the test from both ends of s.
func Trim(s string, test func(byte) bool) string {
	for s != "" && test(s[0]) {
		s = s[1:]
	}
	for s != "" && test(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

// SkipSpace removes the spaces and tabs at the start of s.
func SkipSpace(s string) string { return s[Span(s, IsSpace):] }

// FirstField splits s at its first space or tab, which stays with the rest.
func FirstField(s string) (field, rest string) {
	n := Span(s, func(c byte) bool { return c > ' ' || !IsSpace(c) }) // one comparison decides for most bytes
	return s[:n], s[n:]
}

// HasAnyPrefix reports whether s starts with one of the prefixes, none of which may be empty.
func HasAnyPrefix(s string, prefixes ...string) bool {
	if s == "" {
		return false
	}
	first := s[0]
	for _, p := range prefixes {
		if p[0] == first && strings.HasPrefix(s, p) { // comparing the first byte avoids most calls
			return true
		}
	}
	return false
}

// HasAnySuffix reports whether s ends with one of the suffixes.
func HasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(p string) bool { return strings.HasSuffix(s, p) })
}

// ContainsAny reports whether s contains one of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}

// AfterLast returns what follows the last of the given bytes in s.
func AfterLast(s, separators string) string { return s[strings.LastIndexAny(s, separators)+1:] }

// Head returns at most the first n bytes of s, in whole characters.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// Clip is like Head, with an ellipsis where it cut.
func Clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return Head(s, n) + "…"
}

// CutGroup splits off the short bracketed group that s starts with.
func CutGroup(s string) (inner, rest string, ok bool) {
	const maxGroup = 300
	if s == "" || (s[0] != '[' && s[0] != '(') {
		return "", s, false
	}
	closer, depth := byte(']'), 0
	if s[0] == '(' {
		closer = ')'
	}
	for i := range min(len(s), maxGroup) {
		switch s[i] {
		case s[0]:
			depth++
		case closer:
			depth--
			if depth == 0 {
				return s[1:i], s[i+1:], true
			}
		}
	}
	return "", s, false
}
