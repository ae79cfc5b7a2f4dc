package lex

import "strings"

// WordSet is a fixed set of words.
type WordSet struct {
	words map[string]bool
	// lengths has, for each first letter in either case, a bit for the length of each word. That rules out most other words without hashing them.
	lengths [32]uint32
}

// NewWordSet makes a set of the words in a text, which white space separates.
func NewWordSet(words string) *WordSet {
	set := &WordSet{words: map[string]bool{}}
	for word := range strings.FieldsSeq(words) {
		set.words[word] = true
		set.lengths[word[0]%32] |= 1 << (len(word) % 32)
	}
	return set
}

func (s *WordSet) mayHave(word string) bool {
	return word != "" && s.lengths[word[0]%32]&(1<<(len(word)%32)) != 0
}

// Has reports whether the word is in the set.
func (s *WordSet) Has(word string) bool { return s.mayHave(word) && s.words[word] }

// HasFold is like Has, but ignores case. The set's words must be short and in lower case.
func (s *WordSet) HasFold(word string) bool {
	var lower [24]byte
	if len(word) > len(lower) || !s.mayHave(word) {
		return false
	}
	for i := range len(word) {
		lower[i] = word[i]
		if IsUpper(word[i]) {
			lower[i] |= 0x20
		}
	}
	return s.words[string(lower[:len(word)])]
}

// Count returns how many of the runs of letters in text are in the set, and how
// many there are.
func (s *WordSet) Count(text string) (hits, words int) {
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

// PrefixSet is a fixed set of prefixes, listed by their first bytes. It is for a long list that every line is tested against.
type PrefixSet [256][]string

// NewPrefixSet makes a set of prefixes, none of which may be empty.
func NewPrefixSet(prefixes ...string) *PrefixSet {
	var set PrefixSet
	for _, p := range prefixes {
		set[p[0]] = append(set[p[0]], p)
	}
	return &set
}

// Starts reports whether text starts with one of the prefixes.
func (s *PrefixSet) Starts(text string) bool { return text != "" && HasAnyPrefix(text, s[text[0]]...) }
