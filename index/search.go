package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store"
)

// Search is a person's search for reports. A zero field allows all.
type Search struct {
	// Text holds words, "phrases" and ids. Nothing else in it has a meaning.
	Text                                                string
	Tracker, Project, Component, Outcome, Version, Year string
	// From and To are the first and last day of filing.
	From, To      time.Time
	Offset, Limit int
}

// Results are one page of a search.
type Results struct {
	Total int `json:"total"`
	// Unchecked counts the reports that may have the phrases too, and were not read, since there
	// were too many or the time ran out. Unless it is 0, Total and Counts are partial.
	Unchecked int      `json:"unchecked"`
	Results   []Result `json:"results"`
	Counts    Counts   `json:"counts"`
}

// Result is a report that was found. The pieces that were sought are marked as agreeing.
type Result struct {
	Listed
	MarkedTitle []Piece `json:"marked_title"`
	Snippet     []Piece `json:"snippet"`
}

// Counts says how many of all the results have each value, for the most frequent values.
type Counts struct {
	Tracker   []store.Tally `json:"tracker"`
	Project   []store.Tally `json:"project"`
	Component []store.Tally `json:"component"`
	Outcome   []store.Tally `json:"outcome"`
	Version   []store.Tally `json:"version"`
	Year      []store.Tally `json:"year"`
}

// Search finds reports.
func (ix *Index) Search(ctx context.Context, s Search) (*Results, error) {
	const maxText = 2000
	if len(s.Text) > maxText {
		return nil, fmt.Errorf("%w search: it is longer than %d bytes; paste a log on the home page instead", store.ErrInvalid, maxText)
	}
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	wanted := parseSearch(strings.ToValidUTF8(s.Text, " "))
	q, err := ix.engineQuery(ctx, l, s, wanted)
	if err != nil {
		return nil, err
	}
	found, err := ix.find(ctx, q)
	if err != nil {
		return nil, err
	}
	listed, err := ix.list(ctx, l, found.Nums)
	if err != nil {
		return nil, err
	}
	results := &Results{Total: found.Total, Unchecked: found.Unchecked, Results: []Result{}, Counts: countsOf(found.Counts)}
	splitter := ix.takeSplitter()
	defer ix.returnSplitter(splitter)
	for _, one := range listed {
		err := ix.store.WithReport(ctx, one.Key, func(r *store.Report) error {
			texts := append([]string{one.Note.Text()}, r.Texts()...)
			results.Results = append(results.Results, Result{one, wanted.mark(splitter, r.Title), wanted.snippet(splitter, texts)})
			return nil
		})
		if err != nil && !errors.Is(err, store.ErrNotFound) { // else it has just been deleted
			return nil, err
		}
	}
	return results, nil
}

func (ix *Index) engineQuery(ctx context.Context, l *lessons, s Search, wanted *sought) (q engine.Query, err error) {
	q = engine.Query{Words: wanted.required, From: s.From, Offset: s.Offset, Limit: s.Limit}
	if !s.To.IsZero() {
		q.To = s.To.AddDate(0, 0, 1)
	}
	q.Facets = slices.DeleteFunc([]engine.Facet{
		{Kind: engine.ByTracker, Value: s.Tracker}, {Kind: engine.ByProject, Value: s.Project}, {Kind: engine.ByComponent, Value: s.Component},
		{Kind: engine.ByOutcome, Value: s.Outcome}, {Kind: engine.ByVersion, Value: s.Version}, {Kind: engine.ByYear, Value: s.Year},
	}, func(f engine.Facet) bool { return f.Value == "" })
	var onlyIDs bool
	if q.Pinned, onlyIDs, err = ix.named(ctx, s.Text); err != nil {
		return q, err
	}
	noWords := strings.TrimSpace(s.Text) != "" && len(wanted.words) == 0
	q.OnlyPinned = noWords || onlyIDs
	if q.OnlyPinned || len(wanted.phrases) == 0 {
		return q, nil
	}
	latest, err := ix.store.LatestChange(ctx)
	if err != nil {
		return q, err
	}
	known := ix.searches.verdictsOn(phraseSearch{fmt.Sprintf("%#v", wanted.phrases), latest, l.taught})
	q.Check = ix.checkFor(l.notes, store.Rule{All: wanted.phrases}, known)
	return q, nil
}

// named returns the reports whose ids stand in a search, as "7", "#7" or "shop/7", and whether it
// has nothing but the last two forms. A bare id may also be a code or a port that other reports have.
func (ix *Index) named(ctx context.Context, text string) (nums []store.Num, onlyIDs bool, err error) {
	const maxIDs = 20
	fields := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == ',' })
	onlyIDs = len(fields) <= maxIDs
	for _, field := range fields[:min(len(fields), maxIDs)] {
		tracker, id, qualified := strings.Cut(field, "/")
		if !qualified {
			id = strings.TrimPrefix(field, "#")
		}
		briefs, err := ix.store.WithID(ctx, strings.ToValidUTF8(strings.ReplaceAll(id, "\x00", ""), ""))
		if err != nil {
			return nil, false, err
		}
		briefs = slices.DeleteFunc(briefs, func(b *store.Brief) bool { return qualified && b.Tracker != tracker })
		onlyIDs = onlyIDs && len(briefs) > 0 && id != field
		// Among other words, a short number is a count or a code.
		for _, b := range briefs {
			if len(fields) == 1 || len(id) > 3 || id != field {
				nums = append(nums, b.Num)
			}
		}
	}
	return nums, onlyIDs && len(nums) > 0, nil
}

func countsOf(counts map[engine.Facet]int) Counts {
	of := func(kind engine.FacetKind) []store.Tally {
		tallies := []store.Tally{}
		for facet, count := range counts {
			if facet.Kind == kind {
				tallies = append(tallies, store.Tally{Name: facet.Value, Count: count})
			}
		}
		slices.SortFunc(tallies, store.MostFirst)
		return tallies[:min(len(tallies), engine.MaxValues)]
	}
	years := of(engine.ByYear)
	slices.SortFunc(years, func(a, b store.Tally) int { return strings.Compare(b.Name, a.Name) })
	return Counts{of(engine.ByTracker), of(engine.ByProject), of(engine.ByComponent), of(engine.ByOutcome), of(engine.ByVersion), years}
}

// lowerWords returns a text's words in lower case.
func lowerWords(text string) []string {
	var words []string
	for start, end := range terms.Words(text) {
		words = append(words, strings.ToLower(text[start:end]))
	}
	return words
}
