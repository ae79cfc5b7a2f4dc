package answer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// CorrectionEvidence says who confirmed a match, and when.
func CorrectionEvidence(correction *store.Edit) Evidence {
	summary := cmp.Or(correction.Author, "Someone") + " said that this is it"
	if !correction.Time.IsZero() {
		summary += ", on " + correction.Time.Format("2 Jan 2006")
	}
	return Evidence{Signal: string(ByCorrection), Summary: summary + ".", Rows: []Row{}}
}

// RuleEvidence sets the line that a rule hit beside the rule's patterns.
func RuleEvidence(rule *store.Rule, line string) Evidence {
	const maxRead = 64 << 10
	var words []string
	for _, pattern := range slices.Concat(rule.All, rule.Any) {
		words = append(words, lowerWords(pattern.Text)...)
	}
	inRule := func(word string) bool { return slices.Contains(words, strings.ToLower(word)) }
	segment, _ := BestSegment(Segments(maxRead, logtext.Visible(line)), func(segment string) int {
		return len(slices.DeleteFunc(lowerWords(segment), func(word string) bool { return !inRule(word) }))
	})
	quoted := func(p store.Pattern) string { return "“" + p.Text + "”" }
	patterns := lists.Map(rule.All, quoted)
	if len(rule.Any) > 0 {
		patterns = append(patterns, strings.Join(lists.Map(rule.Any, quoted), " or "))
	}
	summary := "A rule of this report matches."
	if rule.Tentative {
		summary = "A rule of this report matches, but other causes can look the same."
	}
	row := Row{Yours: MarkWords(segment, inRule), Theirs: []Piece{{Text: strings.Join(patterns, ", and "), Mark: Plain}}}
	return Evidence{Signal: string(ByRule), Summary: summary, Rows: []Row{row}}
}

func lowerWords(text string) (words []string) {
	for start, end := range terms.Words(text) {
		words = append(words, strings.ToLower(text[start:end]))
	}
	return words
}
