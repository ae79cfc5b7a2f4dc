package answer

import (
	"slices"

	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store/lists"
)

// CompareTexts sets theirs, a passage of a report, beside the passage of yours that has most
// of its terms. shared holds the terms that the paste and the report both have, as for [Passages.Best].
func CompareTexts(yours *Passages, theirs string, shared []string) Evidence {
	splitter := yours.splitter
	if common := termsIn(splitter, theirs, shared); len(common) > 0 {
		shared = common
	}
	passage := yours.Best(shared)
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

// Passages are the segments at the start of some texts, split into terms once for any number of comparisons.
// They are valid until their splitter is trimmed.
type Passages struct {
	splitter *terms.Splitter
	segments []string
	terms    [][]terms.ID
}

// SplitPassages splits texts.
func SplitPassages(splitter *terms.Splitter, texts ...string) *Passages {
	const maxRead = 12 << 10
	p := &Passages{splitter: splitter}
	var all []terms.ID
	for segment := range Segments(maxRead, texts...) {
		start := len(all)
		all = slices.AppendSeq(all, splitter.Terms(segment))
		p.segments, p.terms = append(p.segments, segment), append(p.terms, all[start:])
	}
	return p
}

// Best returns the first passage that has most of the wanted terms.
// There may be up to 64 of those, and the earlier ones count for more.
func (p *Passages) Best(wanted []string) string {
	ids := lists.Map(wanted, p.splitter.ID)
	best, top := "", -1
	for i, segment := range p.segments {
		if score := scoreTerms(p.terms[i], ids); score > top {
			best, top = segment, score
		}
	}
	return logtext.Visible(best)
}

// scoreTerms adds up the wanted terms among those of a text, each once.
func scoreTerms(text, wanted []terms.ID) int {
	score := 0
	var counted uint64
	for _, id := range text {
		if place := slices.Index(wanted, id); place >= 0 && counted&(1<<place) == 0 {
			counted |= 1 << place
			score += 2*len(wanted) - place
		}
	}
	return score
}
