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

// splitAtMasks replaces each masked or redacted value with a line break, so that no phrase spans one.
// Another log may have a value there that is not a secret.
var splitAtMasks = strings.NewReplacer(signature.Mask, "\n", "[REDACTED]", "\n")

// Propose drafts a rule, without an ID, from a failure's lines, kind and masked message. It uses only
// phrases that occur in the excerpt. If the kind and message give none, it uses the excerpt's own
// first failure. The rule passes Check, but may still be broad. The result is false if there is no
// stable phrase.
func Propose(excerpt, kind, message string) (store.Rule, bool) {
	phrases := stablePhrases(excerpt, kind, message)
	if len(phrases) == 0 {
		if result, err := extract.Read(context.Background(), excerpt); err == nil && len(result.Failures) > 0 {
			phrases = stablePhrases(excerpt, result.Failures[0].Kind, result.Failures[0].Template())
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
	for _, segment := range visibleLines(context.Background(), splitAtMasks.Replace(kind+"\n"+message)) {
		for rest := words(segment); len(rest) > 0 && len(phrases) < maxProposed; {
			n := longestRun(lines, rest[:min(len(rest), maxPhraseWords)])
			for n > 0 && rest[n-1].end-rest[0].start > maxPhraseBytes {
				n--
			}
			if n > 0 {
				phrase := store.Pattern{Text: segment[rest[0].start:rest[n-1].end]}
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
