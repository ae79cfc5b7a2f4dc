// Package terms splits text into the terms by which reports are found and compared.
package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	porterstemmer "github.com/blevesearch/go-porterstemmer"

	"github.com/seenit-kb/seenit/index/lex"
)

// Frame returns the term for a frame's name. A Splitter gives the same term when a sentence names the
// frame.
func Frame(name string) string {
	return strings.ToLower(strings.ReplaceAll(lex.AfterLast(name, "$"), "#", "."))
}

// Words yields the start and end of each run of letters, digits and underscores.
func Words(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := 0; at < len(text); {
			n := wordLength(text[at:])
			if n > 0 && !yield(at, at+n) {
				return
			}
			at += max(n, 1)
		}
	}
}

func wordLength(s string) int {
	n := 0
	for n < len(s) {
		if c := s[n]; c < utf8.RuneSelf {
			if !lex.IsLower(c|0x20) && !lex.IsDigit(c) && c != '_' {
				break
			}
			n++
		} else if r, size := utf8.DecodeRuneInString(s[n:]); unicode.IsLetter(r) {
			n += size
		} else {
			break
		}
	}
	return n
}

// methodAfter returns the method if text[start:end] is the class of "Class.method" or "Class#method".
func methodAfter(text string, start, end int) string {
	if !lex.IsUpper(text[start]) || end+1 >= len(text) || (text[end] != '.' && text[end] != '#') || !lex.IsLower(text[end+1]) {
		return ""
	}
	if method := text[end+1 : end+1+wordLength(text[end+1:])]; !fileEndings.Has(method) {
		return method
	}
	return ""
}

func expand(word string) []string {
	if strings.ContainsAny(word, ".#") {
		return []string{Frame(word)}
	}
	if full, ok := abbreviations[word]; ok {
		word = full
	}
	if pairs := ideographPairs(word); pairs != nil {
		return pairs
	}
	var terms []string
	parts := split(word)
	if len(parts) > 1 {
		terms = append(terms, strings.ToLower(strings.Trim(word, "_")))
	}
	for _, part := range parts {
		part = strings.ToLower(part)
		if len(part) > 1 && !stopWords.Has(part) && !isID(part) {
			terms = append(terms, porterstemmer.StemString(part))
		}
	}
	return terms
}

// split takes an identifier apart: "getHTTPClient_v2" gives get, HTTP, Client and v2.
func split(word string) []string {
	var parts []string
	for piece := range strings.SplitSeq(word, "_") {
		start := 0
		for i := 1; i < len(piece); i++ {
			if lex.IsUpper(piece[i]) && (!lex.IsUpper(piece[i-1]) || (i+1 < len(piece) && lex.IsLower(piece[i+1]))) {
				parts, start = append(parts, piece[start:i]), i
			}
		}
		if piece != "" {
			parts = append(parts, piece[start:])
		}
	}
	return parts
}

// ideographPairs cuts Chinese and Japanese, which have no spaces, into pairs of characters.
func ideographPairs(word string) []string {
	if !strings.ContainsFunc(word, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }) {
		return nil
	}
	runes := []rune(word)
	var pairs []string
	for i := range max(len(runes)-1, 1) {
		pairs = append(pairs, string(runes[i:min(i+2, len(runes))]))
	}
	return pairs
}

// isID recognises numbers and hashes, but lets short codes such as 404 and TS2304 through.
func isID(word string) bool {
	digits, runs := 0, 0
	for i := range len(word) {
		if lex.IsDigit(word[i]) {
			digits++
			if i == 0 || !lex.IsDigit(word[i-1]) {
				runs++
			}
		}
	}
	if digits == len(word) {
		return digits != 3 || word[0] < '4' || word[0] > '5'
	}
	return lex.IsDigit(word[0]) || runs > 2 || digits > 5 || (digits > 0 && strings.Trim(word, "0123456789abcdef") == "" && len(word) > 3)
}
