package index

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store"
)

// compareTexts sets the passage of the paste beside the passage of the report
// that have most of their telling words in common. For a weak match the title
// stands for the report, which spares reading it.
func (in *inquiry) compareTexts(ctx context.Context, pair rank.Pair) ([]Evidence, error) {
	const maxShared = 40
	c := &in.candidates[pair.Candidate]
	shared := in.query.Shared(c.profile)
	shared = shared[:min(len(shared), maxShared)]

	yours := []string{in.Title, in.reading.Context}
	if len(in.reading.Failures) > 0 {
		f := &in.reading.Failures[pair.Failure]
		yours = []string{in.Title, f.Summary(), f.Excerpt}
	}
	theirPassage := in.passage([]string{c.brief.Title}, shared)
	if pair.Verdict != rank.Weak {
		err := in.store.WithReport(ctx, c.brief.Key, func(r *store.Report) error {
			theirPassage = strings.Clone(in.passage(append([]string{r.Title}, r.Texts()...), shared))
			return nil
		})
		if err != nil && !errors.Is(err, store.ErrNotFound) { // else it has just been deleted
			return nil, err
		}
	}
	if common := in.present(theirPassage, shared); len(common) > 0 {
		shared = common
	}
	yourPassage := in.passage(yours, shared)
	shared = in.present(yourPassage, shared)

	agreement := func(word string) Mark {
		if slices.ContainsFunc(in.splitter.Of(word), func(id terms.ID) bool { return slices.Contains(shared, in.splitter.Text(id)) }) {
			return Agrees
		}
		return Plain
	}
	row := Row{Yours: markWords(yourPassage, agreement), Theirs: markWords(theirPassage, agreement)}
	return []Evidence{{Signal: rank.Text.String(), Summary: "Words in common.", Rows: []Row{row}}}, nil
}

// present returns those of the terms that a text has.
func (in *inquiry) present(text string, wanted []string) []string {
	counts := in.splitter.Count(text)
	return slices.DeleteFunc(slices.Clone(wanted), func(term string) bool { return counts[term] == 0 })
}

// passage returns the line, or stretch of a long line, that has most of the
// wanted terms. Earlier terms count for more.
func (in *inquiry) passage(texts []string, wanted []string) string {
	const maxRead = 12 << 10
	ids := make([]terms.ID, len(wanted))
	for i, term := range wanted {
		ids[i] = in.splitter.ID(term)
	}
	best, top, left := "", -1, maxRead
	for _, text := range texts {
		text = text[:min(len(text), left)]
		left -= len(text)
		if stretch, score := bestStretch(text, func(stretch string) int { return in.worth(stretch, ids) }); score > top {
			best, top = stretch, score
		}
	}
	return signature.Visible(best)
}

// worth adds up the wanted terms in a text, each once. There are at most 64.
func (in *inquiry) worth(text string, wanted []terms.ID) int {
	score := 0
	var counted uint64
	for id := range in.splitter.Terms(text) {
		if place := slices.Index(wanted, id); place >= 0 && counted&(1<<place) == 0 {
			counted |= 1 << place
			score += 2*len(wanted) - place
		}
	}
	return score
}
