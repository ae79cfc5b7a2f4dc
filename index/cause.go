package index

import (
	"context"
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/index/answer"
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
	return causes, e.tellApart(ctx, causes, chosen)
}

func sameOutcome(c, other *answer.Cause) bool {
	a, b := &c.Outcome, &other.Outcome
	return a.Kind == b.Kind && slices.Equal(a.Fixes, b.Fixes) && slices.Equal(a.FixedIn, b.FixedIn) && c.Note.Text() == other.Note.Text()
}

// tellApart sets the Line of each cause that has one. pairs has the pair of each.
func (e *explainer) tellApart(ctx context.Context, causes []answer.Cause, pairs []rank.Pair) error {
	logs := make([]answer.CauseLog, len(pairs))
	for i, pair := range pairs {
		c := &e.candidates[pair.Candidate]
		logs[i] = answer.CauseLog{Has: c.profile.Has, InPaste: e.query.Shared(c.profile)}
		f, err := e.store.Failure(ctx, c.brief.Num, pair.Theirs)
		if err == nil {
			err = e.store.WithReport(ctx, c.brief.Key, func(r *store.Report) error {
				logs[i].Text = linesAround(r.Texts(), f)
				return nil
			})
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) { // else it has just changed
			return err
		}
	}
	answer.TellApart(e.splitter, causes, logs)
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
