package lex

import "strings"

// WordSet is a fixed set of words.
type WordSet map[string]bool

// NewWordSet makes a set of the words in a text, which white space separates.
func NewWordSet(words string) WordSet {
	set := WordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Has reports whether the word is in the set.
func (s WordSet) Has(word string) bool { return s[word] }

// HasFold is like Has, but ignores case. The set's words must be short and in lower case.
func (s WordSet) HasFold(word string) bool {
	var lower [24]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		lower[i] = word[i]
		if IsUpper(word[i]) {
			lower[i] |= 0x20
		}
	}
	return s[string(lower[:len(word)])]
}

// Count returns how many of the runs of letters in text are in the set, and how
// many there are.
func (s WordSet) Count(text string) (hits, words int) {
	for i := 0; i < len(text); i++ {
		if n := Span(text[i:], IsLetter); n > 0 {
			words++
			if s.HasFold(text[i : i+n]) {
				hits++
			}
			i += n
		}
	}
	return hits, words
}
