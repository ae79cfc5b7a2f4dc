package terms

import (
	"hash/maphash"
	"iter"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// Counts says how often each term occurs.
type Counts map[string]int

// ID numbers a term within one Splitter, densely from 0, until its next Trim.
type ID int32

// Splitter splits text into terms: each word's stem, each identifier whole and in its parts, and each
// "Class.method". Numbers and ids are left out. It caches the words that it has seen, so reusing one
// is faster. It is not safe for concurrent use. The zero value is ready for use.
type Splitter struct {
	// words says where in expansions each word's terms are. Its keys are the words' hashes, so that a look-up
	// follows no pointer. With 64 bits and a random seed, two words in practice never have the same.
	words      map[uint64]span
	expansions []ID
	ids        map[string]ID
	texts      []string
}

var wordSeed = maphash.MakeSeed()

type span struct{ start, end int32 }

// Trim forgets every word and ID if there are many. Call it between documents.
func (s *Splitter) Trim() {
	const maxWords = 150_000
	if len(s.words) > maxWords {
		*s = Splitter{}
	}
}

// Terms yields each occurrence of a term in a text.
func (s *Splitter) Terms(text string) iter.Seq[ID] {
	return func(yield func(ID) bool) {
		for start, end := range Words(text) {
			for _, id := range s.Of(text[start:end]) {
				if !yield(id) {
					return
				}
			}
			if method := methodAfter(text, start, end); method != "" {
				if ids := s.Of(text[start : end+1+len(method)]); len(ids) > 0 && !yield(ids[0]) {
					return
				}
			}
		}
	}
}

// Count returns the terms of the texts.
func (s *Splitter) Count(texts ...string) Counts {
	counts := Counts{}
	for _, text := range texts {
		for id := range s.Terms(text) {
			counts[s.texts[id]]++
		}
	}
	return counts
}

const maxWord = 80

// Of returns the terms of one word. The caller must not change them.
func (s *Splitter) Of(word string) []ID {
	if len(word) > maxWord || (lex.IsDigit(word[0]) && len(word) != len("404")) {
		return nil
	}
	key := maphash.String(wordSeed, word)
	at, ok := s.words[key]
	if !ok {
		if isID(word) {
			return nil
		}
		at.start = int32(len(s.expansions))
		for _, term := range expand(word) {
			s.expansions = append(s.expansions, s.ID(term))
		}
		at.end = int32(len(s.expansions))
		if s.words == nil {
			s.words = map[uint64]span{}
		}
		s.words[key] = at
	}
	return s.expansions[at.start:at.end]
}

// ID returns the number of a term.
func (s *Splitter) ID(term string) ID {
	id, ok := s.ids[term]
	if !ok {
		if s.ids == nil {
			s.ids = map[string]ID{}
		}
		id, term = ID(len(s.texts)), strings.Clone(term) // so that the cache does not keep the whole text alive
		s.ids[term], s.texts = id, append(s.texts, term)
	}
	return id
}

// Text returns the term with a number.
func (s *Splitter) Text(id ID) string { return s.texts[id] }
