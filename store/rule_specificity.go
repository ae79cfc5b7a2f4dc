package store

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/seenit-kb/seenit/store/lists"
)

// commonWords are in the failures of every program, or in the names of the exceptions of every runtime.
var commonWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		the of for with from and was are were been has have had not no non its this that while when after during due but
		one more some there see above below please again try later last most recent call following caused cannot can could
		couldn did didn does doesn unable error errors err exception exceptions fatal severe critical warning warn info debug
		failed fail fails failure failures failing aborted aborting abort killed crash crashed panic traceback stack trace
		occurred occurs encountered unknown unexpected unexpectedly unhandled uncaught internal something went wrong
		exit exited code status returned return nonzero zero finished completed ended terminated stopped signal
		command process script job task step build test tests run running execution execute make target thread main
		operation request response server client service application program compilation compile parse parser
		timeout time timed out deadline exceeded context interrupted interrupt waiting seconds canceled cancelled
		connection connect refused reset peer closed broken pipe eof end unavailable unreachable bad gateway invalid
		permission denied access forbidden unauthorized such file directory found find missing memory errno http https
		segmentation fault segfault sigsegv sigkill sigterm sigabrt core dumped assertion assert expected actual got
		true false null nil none undefined read write open load line message object function method module named
		api start started input output result details handling
		java lang util net io os system python runtime type value key index name attribute import syntax reference range
		pointer illegal state argument class cast def bounds array unsupported implemented socket overflow format number`) {
		set[word] = true
	}
	return set
}()

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	})
}

// specificity scores how specific the texts are, as the sum of the weights of their distinct words.
func specificity(texts ...string) (weight int) {
	words := wordsOf(strings.Join(texts, " "))
	slices.Sort(words)
	return lists.Sum(slices.Compact(words), wordWeight)
}

func wordWeight(word string) int {
	digits, unspaced, length := 0, 0, utf8.RuneCountInString(word)
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits++
		} else if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
			unspaced++
		}
	}
	switch {
	case unspaced > 0: // a run of words, of about three characters each
		return length / 3
	case length < 3, digits == length && length == 3, commonWords[word], isCommonException(word):
		return 0
	case digits < length && (length >= 12 || digits >= 3):
		return 2
	}
	return 1
}

// isCommonException recognises a name such as "modulenotfounderror", which is nothing but common words.
func isCommonException(word string) bool {
	if !strings.HasSuffix(word, "error") && !strings.HasSuffix(word, "exception") {
		return false
	}
	boundaries := []int{0}
	for end := 1; end <= len(word); end++ {
		if slices.ContainsFunc(boundaries, func(start int) bool { return commonWords[word[start:end]] }) {
			boundaries = append(boundaries, end)
		}
	}
	return boundaries[len(boundaries)-1] == len(word)
}
