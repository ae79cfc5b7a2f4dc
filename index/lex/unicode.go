package lex

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Normalize undoes what chat programs and editors do to characters. It composes accents, makes
// spaces and single quotes plain, and drops the characters that have no width.
func Normalize(s string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’', '‚', '‛':
			return '\''
		case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufeff':
			return -1
		}
		if r >= '\u00a0' && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, s))
}

// StraightenQuotes makes double quotes plain.
func StraightenQuotes(s string) string {
	return strings.Map(func(r rune) rune {
		if '“' <= r && r <= '‟' {
			return '"'
		}
		return r
	}, s)
}
