package rules

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

const (
	maxProposed    = 8
	maxPhraseWords = 24
	maxPhraseBytes = 500
	// minPhraseBytes leaves out the "to" and "in" between two masks.
	minPhraseBytes = 4
)

// volatile turns what ends a stable stretch into a line break. A redacted secret
// is such an end, since another log may have a value there that is none.
var volatile = strings.NewReplacer(signature.Mask, "\n", "[REDACTED]", "\n")

// Propose drafts a rule, without an ID, from a failure's lines, its kind and its
// masked message. Only what the excerpt has is used, and if it has nothing of the
// two, its own failure is. The rule passes Check, but may still be broad. The
// result is false if nothing stable is there.
func Propose(excerpt, kind, message string) (store.Rule, bool) {
	phrases := stablePhrases(excerpt, kind, message)
	if len(phrases) == 0 {
		if reading, err := extract.Read(context.Background(), excerpt); err == nil && len(reading.Failures) > 0 {
			phrases = stablePhrases(excerpt, reading.Failures[0].Kind, reading.Failures[0].Template())
		}
	}
	for _, sameLine := range []bool{true, false} {
		if r := (store.Rule{All: phrases, SameLine: sameLine, Hits: []string{excerpt}}); Check(r) == nil {
			return r, true
		}
	}
	return store.Rule{}, false
}

func stablePhrases(excerpt, kind, message string) (phrases []store.Pattern) {
	var lines [][]word
	for _, line := range visibleLines(context.Background(), excerpt) {
		lines = append(lines, words(line))
	}
	if strings.HasPrefix(message, kind) {
		kind = ""
	}
	for _, stretch := range visibleLines(context.Background(), volatile.Replace(kind+"\n"+message)) {
		for rest := words(stretch); len(rest) > 0 && len(phrases) < maxProposed; {
			n := longestRun(lines, rest[:min(len(rest), maxPhraseWords)])
			for n > 0 && rest[n-1].end-rest[0].start > maxPhraseBytes {
				n--
			}
			if n > 0 {
				phrase := store.Pattern{Text: stretch[rest[0].start:rest[n-1].end]}
				if len(phrase.Text) >= minPhraseBytes && strings.ContainsFunc(phrase.Text, unicode.IsLetter) && !slices.Contains(phrases, phrase) {
					phrases = append(phrases, phrase)
				}
			}
			rest = rest[max(n, 1):]
		}
	}
	return phrases
}

// longestRun returns how many of the first wanted words some line has in a row.
func longestRun(lines [][]word, wanted []word) (longest int) {
	for _, line := range lines {
		for start := range line {
			n := 0
			for n < len(wanted) && start+n < len(line) && line[start+n].hash == wanted[n].hash {
				n++
			}
			longest = max(longest, n)
		}
	}
	return longest
}
