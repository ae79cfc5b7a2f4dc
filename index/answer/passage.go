package answer

import (
	"slices"

	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store/lists"
)

// CompareTexts sets theirs, a passage of a report, beside the passage of yours that has most
// of its terms. shared holds the terms that the paste and the report both have, as for [Passage].
func CompareTexts(splitter *terms.Splitter, yours []string, theirs string, shared []string) Evidence {
	if common := termsIn(splitter, theirs, shared); len(common) > 0 {
		shared = common
	}
	passage := Passage(splitter, yours, shared)
	shared = termsIn(splitter, passage, shared)
	agrees := func(word string) bool {
		return slices.ContainsFunc(splitter.Of(word), func(id terms.ID) bool { return slices.Contains(shared, splitter.Text(id)) })
	}
	row := Row{Yours: MarkWords(passage, agrees), Theirs: MarkWords(theirs, agrees)}
	return Evidence{Signal: rank.Text.String(), Summary: "Words in common.", Rows: []Row{row}}
}

// termsIn returns those of the wanted terms that a text has.
func termsIn(splitter *terms.Splitter, text string, wanted []string) []string {
	counts := splitter.Count(text)
	return slices.DeleteFunc(slices.Clone(wanted), func(term string) bool { return counts[term] == 0 })
}

// Passage returns the segment of the texts that has most of the wanted terms.
// There may be up to 64 of those, and the earlier ones count for more.
func Passage(splitter *terms.Splitter, texts, wanted []string) string {
	const maxRead = 12 << 10
	ids := lists.Map(wanted, splitter.ID)
	best, _ := BestSegment(Segments(maxRead, texts...), func(segment string) int { return scoreTerms(splitter, segment, ids) })
	return logtext.Visible(best)
}

// scoreTerms adds up the wanted terms in a text, each once.
func scoreTerms(splitter *terms.Splitter, text string, wanted []terms.ID) int {
	score := 0
	var counted uint64
	for id := range splitter.Terms(text) {
		if place := slices.Index(wanted, id); place >= 0 && counted&(1<<place) == 0 {
			counted |= 1 << place
			score += 2*len(wanted) - place
		}
	}
	return score
}
