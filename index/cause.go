package index

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// causes sets the reports that have a failure side by side, if their outcomes differ.
// If a correction or a rule already picked the report, no causes are listed.
func (e *explainer) causes(ctx context.Context, pairs []rank.Pair) ([]answer.Cause, error) {
	const maxCauses = 3
	causes, chosen := []answer.Cause{}, []rank.Pair{}
	for _, pair := range pairs {
		c := &e.candidates[pair.Candidate]
		if pair.Verdict == rank.Known && pair.Override != rank.NoOverride && c.brief.Tracker != store.StarterTracker {
			return []answer.Cause{}, nil
		}
		if !pair.Same || len(causes) == maxCauses || e.paste.reading.Failures[pair.Failure].Generic {
			continue
		}
		if slices.ContainsFunc(chosen, func(other rank.Pair) bool { return other.Issue == pair.Issue }) {
			continue
		}
		found, err := e.finding(pair)
		if err != nil {
			return nil, err
		}
		cause := answer.Cause{Reference: answer.ReferTo(c.original.Brief), Outcome: found.Outcome, Note: found.Note, Credits: found.Credits, Versions: c.brief.Versions}
		if !slices.ContainsFunc(causes, func(other answer.Cause) bool { return sameOutcome(&cause, &other) }) {
			causes, chosen = append(causes, cause), append(chosen, pair)
		}
	}
	if len(causes) < 2 {
		return []answer.Cause{}, nil
	}
	for i := range causes {
		if err := e.tellApart(ctx, &causes[i], chosen[i], slices.Concat(chosen[:i], chosen[i+1:])); err != nil {
			return nil, err
		}
	}
	return causes, nil
}

func sameOutcome(c, other *answer.Cause) bool {
	a, b := &c.Outcome, &other.Outcome
	return a.Kind == b.Kind && slices.Equal(a.Fixes, b.Fixes) && slices.Equal(a.FixedIn, b.FixedIn) && c.Note.Text() == other.Note.Text()
}

// tellApart sets a cause's Line: of the lines around its failure, the one with most terms
// that the other reports lack. A line that the paste has too is preferred.
func (e *explainer) tellApart(ctx context.Context, cause *answer.Cause, pair rank.Pair, others []rank.Pair) error {
	const inPasteBonus, maxRead = 1000, 64 << 10
	c := &e.candidates[pair.Candidate]
	f, err := e.store.Failure(ctx, c.brief.Num, pair.Theirs)
	var lines string
	if err == nil {
		err = e.store.WithReport(ctx, c.brief.Key, func(r *store.Report) error {
			lines = linesAround(r.Texts(), f)
			return nil
		})
	}
	if errors.Is(err, store.ErrNotFound) { // it has just changed
		return nil
	} else if err != nil {
		return err
	}
	shared := e.query.Shared(c.profile)
	score := func(line string) int {
		own, pasted, counts := 0, 0, e.splitter.Count(withoutPrefix(ctx, line))
		for term := range counts {
			if !slices.ContainsFunc(others, func(o rank.Pair) bool { return e.candidates[o.Candidate].profile.Has(term) }) {
				own++
			}
			if slices.Contains(shared, term) {
				pasted++
			}
		}
		if own > 0 && pasted == len(counts) && pasted > 1 {
			return inPasteBonus + own
		}
		return own
	}
	if line, top := answer.BestSegment(answer.Segments(maxRead, lines), score); top > 0 {
		cause.Line, cause.InPaste = strings.TrimSpace(logtext.Visible(line)), top > inPasteBonus
	}
	return nil
}

// linesAround copies the lines at both ends of a failure, with those before and after it.
func linesAround(texts []string, f *store.Failure) string {
	const around, maxBytes = 12, 32 << 10
	if int(f.Part) >= len(texts) { // the report has just changed
		return ""
	}
	opening := logtext.Lines(texts[f.Part], max(f.FirstLine-around, 1), min(f.LastLine, f.FirstLine+around))
	closing := logtext.Lines(texts[f.Part], max(f.LastLine-around, f.FirstLine), f.LastLine+around)
	return answer.Clip(opening, maxBytes) + "\n" + answer.Clip(closing, maxBytes)
}

// withoutPrefix returns a log line as a paste's terms are taken from it: without its time, level or host.
func withoutPrefix(ctx context.Context, line string) string {
	if found, err := extract.Within(ctx, line, 1, 1); err == nil && len(found) > 0 {
		return found[0].Excerpt
	}
	return line
}
