package replay

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/terms"
)

// Trial is one question of a replay, with the signals of its candidates.
type Trial struct {
	rank.Example
	// Paste is set for a log alone, and New for a bug that has no duplicate link.
	Paste, New bool
	// MadeUp is set for a question that was never asked in the tracker's history.
	MadeUp bool
}

// How much each kind of trial counts in a fit, beside a duplicate's 1. Most bugs are new.
const (
	newWeight        = 2
	recurrenceWeight = 0.9
	nearMissWeight   = 0.5
	// fewReportsShare is what a trial counts for, of its own weight, when it is asked again of a few reports.
	fewReportsShare = 0.45
)

// asker asks the questions of a replay.
type asker struct {
	*scratchBase
	forFitting bool
	trials     []Trial
	random     *rand.Rand
	// earlier holds the logs so far that have one specific failure.
	earlier []earlierLog
}

type earlierLog struct {
	bug     *bug
	text    string
	failure signature.Failure
}

func newAsker(base *scratchBase, forFitting bool) *asker {
	return &asker{scratchBase: base, forFitting: forFitting, random: rand.New(rand.NewPCG(1, 1))}
}

// ask adds a bug's trials: its log alone, if it has one, and the whole draft.
func (a *asker) ask(ctx context.Context, b *bug) error {
	r, err := a.source.Report(ctx, b.key)
	if err != nil {
		return err
	}
	failures, err := failuresIn(ctx, r.Body)
	if err != nil {
		return err
	}
	trial := Trial{New: !b.duplicate, Example: rank.Example{Weight: 1}}
	if trial.New {
		trial.Weight = newWeight
	}
	if b.duplicate || a.forFitting {
		err = a.add(ctx, trial, index.Question{Title: r.Title[:min(len(r.Title), index.MaxTitle)], Text: r.Body, Now: b.created}, b)
	}
	if err != nil || len(failures) == 0 {
		return err
	}
	log := cutLog(r.Body, failures)
	if err := a.add(ctx, trial, index.Question{Text: log, Now: b.created}, b); err != nil || !a.forFitting {
		return err
	}
	err = a.askAgain(ctx, b.created, failures[0].Message)
	if trial.New && rank.IsSpecific(failures, 0) {
		a.earlier = append(a.earlier, earlierLog{b, log, failures[0]})
	}
	return err
}

// askAgain makes up a trial from an earlier report's log. A tracker has few records of what is pasted most: a
// failure that recurs just as it was reported. A near miss has the same calls and another reason, and is a new bug.
func (a *asker) askAgain(ctx context.Context, now time.Time, otherMessage string) error {
	if len(a.earlier) == 0 {
		return nil
	}
	old := a.earlier[a.random.IntN(len(a.earlier))]
	q := index.Question{Text: onAnotherMachine(old.text, a.random), Now: now.AddDate(a.random.IntN(3)*a.random.IntN(5), 0, 0)}
	if a.random.IntN(3) == 0 {
		q.Title = old.failure.Message[:min(len(old.failure.Message), 80)]
	}
	trial := Trial{MadeUp: true, Example: rank.Example{Weight: recurrenceWeight, Recurrence: true}}
	if err := a.add(ctx, trial, q, old.bug); err != nil {
		return err
	}
	message := old.failure.Message
	if len(signature.Words(otherMessage)) < 2 || message == "" || !strings.Contains(q.Text, message) {
		return nil
	}
	if a.random.IntN(2) == 0 {
		otherMessage = message + ": " + otherMessage
	}
	q.Text, trial.Example = strings.ReplaceAll(q.Text, message, otherMessage), rank.Example{Weight: nearMissWeight}
	return a.add(ctx, trial, q, nil)
}

// add asks a question, whose right answers are the other reports of a bug's group. The bug is nil for a near miss.
func (a *asker) add(ctx context.Context, trial Trial, q index.Question, b *bug) error {
	if strings.TrimSpace(q.Title+q.Text) == "" {
		return nil
	}
	found, err := a.index.Matcher.Candidates(ctx, q)
	if err != nil {
		return err
	}
	trial.Paste, trial.Comparison = q.Title == "", found.Query.Compare(found.List, q.Now)
	for _, key := range found.Keys {
		trial.Right = append(trial.Right, b != nil && a.history.bugs[key].root() == b.root())
	}
	same := slices.IndexFunc(trial.ByFailure[0], func(p rank.Pair) bool { return p.Same })
	if trial.MadeUp && (same >= 0) != trial.Recurrence {
		return nil // the change to the log was more, or less, than was meant
	}
	if a.forFitting && len(found.List) > 0 {
		a.trials = append(a.trials, a.amongFew(trial, found, q.Now))
	}
	if trial.Recurrence { // among many reports, a short message that comes again is as often another bug
		trial.Weight *= math.Pow(float64(trial.ByFailure[0][same].Specificity), 3)
	}
	a.trials = append(a.trials, trial)
	return nil
}

// amongFew asks a trial again as if the knowledge base held only a few of its candidates: a
// right one or else the closest, and some others.
func (a *asker) amongFew(trial Trial, found index.Candidates, now time.Time) Trial {
	const others = 4
	first := slices.Index(trial.Right, true)
	if first < 0 {
		closest := float32(-1)
		for _, p := range trial.ByFailure[0] {
			if p.Signals[rank.Text] > closest {
				first, closest = p.Candidate, p.Signals[rank.Text]
			}
		}
	}
	chosen := slices.DeleteFunc(a.random.Perm(len(found.List)), func(i int) bool { return i == first })
	chosen = append(chosen[:min(len(chosen), others)], max(first, 0))
	few := Trial{MadeUp: true, Example: rank.Example{Weight: trial.Weight * fewReportsShare, Recurrence: trial.Recurrence}}
	stats := rank.Statistics{Reports: len(chosen), Frequency: terms.Counts{}}
	var candidates []rank.Candidate
	for _, i := range chosen {
		candidates, few.Right = append(candidates, found.List[i]), append(few.Right, trial.Right[i])
		for _, term := range found.Query.Shared(found.List[i].Profile) {
			stats.Frequency[term]++
		}
	}
	found.Query.Weigh(&stats)
	few.Comparison = found.Query.Compare(candidates, now)
	return few
}
