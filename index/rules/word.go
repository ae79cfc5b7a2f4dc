package rules

import (
	"unicode"
	"unicode/utf8"
)

// word is a run of letters and digits, or one character of a script that has no spaces.
type word struct {
	start, end int
	// hash identifies the text, ignoring case. It has 64 bits, so the texts themselves are not compared.
	hash uint64
}

const hashSeed, hashPrime = 14695981039346656037, 1099511628211

// foldedASCII holds the folded letters and digits, and zero for every other byte.
var foldedASCII = func() (table [256]byte) {
	for c := range rune(utf8.RuneSelf) {
		if isWordRune(c) {
			table[c] = byte(fold(c))
		}
	}
	return table
}()

// nextWord returns the first word at or after an offset. It is empty if there is none.
func nextWord(s string, i int) word {
	for i < len(s) && s[i] < utf8.RuneSelf && foldedASCII[s[i]] == 0 {
		i++
	}
	w := word{start: i, hash: hashSeed}
	for ; i < len(s) && foldedASCII[s[i]] != 0; i++ {
		w.hash = (w.hash ^ uint64(foldedASCII[s[i]])) * hashPrime
	}
	w.end = i
	if i < len(s) && s[i] >= utf8.RuneSelf {
		return finishWord(s, w)
	}
	return w
}

// finishWord continues a word from where nextWord met a character outside ASCII.
func finishWord(s string, w word) word {
	for w.end < len(s) {
		r, size := utf8.DecodeRuneInString(s[w.end:])
		begun, inWord, unspaced := w.start < w.end, isWordRune(r), isUnspacedScript(r)
		if begun && (!inWord || unspaced) {
			break
		}
		w.end += size
		if !inWord {
			w.start = w.end
			continue
		}
		w.hash = (w.hash ^ uint64(fold(r))) * hashPrime
		if unspaced {
			break
		}
	}
	return w
}

func words(s string) (all []word) {
	for w := nextWord(s, 0); w.start < w.end; w = nextWord(s, w.end) {
		all = append(all, w)
	}
	return all
}

// isWordRune accepts accents too, but not the selectors that follow an emoji.
func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || (unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r))
}

func isUnspacedScript(r rune) bool {
	const firstThai, longVowel, narrowLongVowel = '\u0e00', 'ー', 'ｰ' // Unicode gives the two no script
	return r >= firstThai && (r == longVowel || r == narrowLongVowel ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// fold returns the same character for all that (?i) takes to be equal.
func fold(r rune) rune {
	if r < utf8.RuneSelf {
		return unicode.ToUpper(r)
	}
	least := r
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		least = min(least, other)
	}
	return least
}
