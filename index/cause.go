package index

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

// causes sets the reports that have a failure side by side, if they ended differently.
// A person's word or rule has settled which one it is, so there are none beside that.
func (in *inquiry) causes(ctx context.Context, pairs []rank.Pair) ([]Cause, error) {
	const maxCauses = 3
	causes, chosen := []Cause{}, []rank.Pair{}
	for _, pair := range pairs {
		c := &in.candidates[pair.Candidate]
		if pair.Verdict == rank.Known && pair.Ruling != rank.Unruled && c.brief.Tracker != store.StarterTracker {
			return []Cause{}, nil
		}
		if !pair.Same || len(causes) == maxCauses || in.reading.Failures[pair.Failure].Generic {
			continue
		}
		if slices.ContainsFunc(chosen, pair.SameIssue) {
			continue
		}
		found, err := in.finding(pair)
		if err != nil {
			return nil, err
		}
		cause := Cause{Reference: referTo(c.original), Outcome: found.Outcome, Note: found.Note, Credits: found.Credits, Versions: c.brief.Versions}
		if !slices.ContainsFunc(causes, cause.endedLike) {
			causes, chosen = append(causes, cause), append(chosen, pair)
		}
	}
	if len(causes) < 2 {
		return []Cause{}, nil
	}
	for i := range causes {
		if err := in.tellApart(ctx, &causes[i], chosen[i], slices.Concat(chosen[:i], chosen[i+1:])); err != nil {
			return nil, err
		}
	}
	return causes, nil
}

func (c *Cause) endedLike(other Cause) bool {
	a, b := &c.Outcome, &other.Outcome
	return a.Kind == b.Kind && slices.Equal(a.Fixes, b.Fixes) && slices.Equal(a.FixedIn, b.FixedIn) && c.Note.Text() == other.Note.Text()
}

// tellApart finds the report's line with most terms that the others lack: one that
// the paste has too if there is any, and otherwise one from around the failure.
func (in *inquiry) tellApart(ctx context.Context, cause *Cause, pair rank.Pair, others []rank.Pair) error {
	const inPasteBonus = 1000
	c := &in.candidates[pair.Candidate]
	f, err := in.store.Failure(ctx, c.brief.Num, pair.Theirs)
	var lines string
	if err == nil {
		err = in.store.WithReport(ctx, c.brief.Key, func(r *store.Report) error {
			lines = linesAround(r.Texts(), f)
			return nil
		})
	}
	if errors.Is(err, store.ErrNotFound) { // it has just changed
		return nil
	} else if err != nil {
		return err
	}
	shared := in.query.Shared(c.profile)
	worth := func(line string) int {
		own, pasted, counts := 0, 0, in.splitter.Count(withoutPrefix(ctx, line))
		for term := range counts {
			if !slices.ContainsFunc(others, func(o rank.Pair) bool { return in.candidates[o.Candidate].profile.Has(term) }) {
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
	if line, top := bestStretch(lines, worth); top > 0 {
		cause.Line, cause.InPaste = strings.TrimSpace(signature.Visible(line)), top > inPasteBonus
	}
	return nil
}

// linesAround copies the lines at both ends of a failure, with those before and after it.
func linesAround(texts []string, f *store.Failure) string {
	const around, maxBytes = 12, 32 << 10
	if int(f.Part) >= len(texts) { // the report has just changed
		return ""
	}
	opening := signature.Lines(texts[f.Part], max(f.FirstLine-around, 1), min(f.LastLine, f.FirstLine+around))
	closing := signature.Lines(texts[f.Part], max(f.LastLine-around, f.FirstLine), f.LastLine+around)
	return clip(opening, maxBytes) + "\n" + clip(closing, maxBytes)
}

// withoutPrefix returns a log line as a paste's terms are taken from it: without its time, level or host.
func withoutPrefix(ctx context.Context, line string) string {
	if found, err := signature.Within(ctx, line, 1, 1); err == nil && len(found) > 0 {
		return found[0].Excerpt
	}
	return line
}
