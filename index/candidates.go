package index

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store"
)

// How many candidates each source gives.
const (
	bySignature = 20
	byPaste     = 70
	byFailure   = 24
)

// recent is the age up to which reports are also searched on their own. Ranking
// favours them, so they need less in common with a paste to be worth fetching.
const recent = 90 * 24 * time.Hour

// candidate is a report that may answer the question.
type candidate struct {
	brief   *store.Brief
	profile *rank.Profile
	// original is the report to answer with: brief itself, unless it is a duplicate.
	original *store.Brief
	// matched and named are those two in their duplicate group.
	matched, named *member
}

// answering returns the report that a candidate's match names, after any other that its outcome is from.
func (c *candidate) answering(m *Match) []*store.Brief {
	if m.OutcomeFrom != nil {
		for _, other := range c.named.group.ended {
			if other.Key == m.OutcomeFrom.Key {
				return []*store.Brief{other.Brief, c.original}
			}
		}
	}
	return []*store.Brief{c.original}
}

// gather weighs the question's terms and fetches its candidates: those that people
// taught, those with one of its signatures and, unless it is away, the engine's.
func (in *inquiry) gather(ctx context.Context, now time.Time) error {
	draft := rank.NewDraft(in.splitter, in.Title, in.reading)
	nums, err := in.search(ctx, draft, now)
	if in.degraded = errors.Is(err, ErrAway); in.degraded {
		if !in.Degraded() {
			in.log.WarnContext(ctx, "an answer is degraded", "cause", err)
		}
		indexing, err := in.store.Indexing(ctx)
		if err != nil {
			return err
		}
		in.query, in.reports, in.asOf = draft.Weigh(&rank.Statistics{}, now, in.inWords()), 0, indexing.Derived
	} else if err != nil {
		return err
	}
	nums = append(nums, in.taught()...)
	for i := range in.reading.Failures {
		found, err := in.store.WithSignature(ctx, in.reading.Failures[i].Signature, in.Filter, bySignature)
		if err != nil {
			return err
		}
		nums = append(nums, found...)
	}
	slices.Sort(nums)
	return in.load(ctx, slices.Compact(nums))
}

func (in *inquiry) search(ctx context.Context, draft *rank.Draft, now time.Time) ([]store.Num, error) {
	if err := in.absence(); err != nil {
		return nil, err
	}
	snapshot, err := in.engine.Snapshot(ctx, in.Filter, now.Add(-recent))
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()

	all := draft.Terms()
	survey, err := snapshot.Survey(ctx, all)
	if err != nil {
		return nil, err
	}
	stats := &rank.Statistics{Reports: survey.Size, Frequency: make(terms.Counts, len(all))}
	for i, term := range all {
		stats.Frequency[term] = survey.Frequencies[i]
	}
	in.query, in.reports, in.asOf = draft.Weigh(stats, now, in.inWords()), survey.Size, survey.Position

	var searches []engine.Search
	for _, sought := range in.query.Searches() {
		search := engine.Search{Limit: byFailure}
		for _, term := range sought {
			search.Terms = append(search.Terms, engine.Term{Text: term.Text, Weight: term.Weight})
		}
		searches = append(searches, search)
	}
	searches[0].Limit = byPaste
	return snapshot.Search(ctx, searches)
}

func (in *inquiry) load(ctx context.Context, nums []store.Num) error {
	briefs, err := in.store.Briefs(ctx, nums)
	if err != nil {
		return err
	}
	briefs = slices.DeleteFunc(briefs, func(b *store.Brief) bool { return !in.Allows(b) }) // corrections know no filter
	members, err := in.membersFor(ctx, in.lessons, briefs)
	if err != nil {
		return err
	}
	originals := newOriginals(in.Filter)
	for i, b := range briefs {
		c := candidate{brief: b, original: b, matched: members[i], named: originals.of(members[i])}
		if c.named != c.matched {
			c.original = c.named.Brief
		}
		if c.profile, err = rank.DecodeProfile(b.Profile); err != nil {
			return err
		}
		in.candidates = append(in.candidates, c)
	}
	return nil
}

func (in *inquiry) rankable() []rank.Candidate {
	candidates, subjects := make([]rank.Candidate, len(in.candidates)), in.subjects()
	for i := range in.candidates {
		c := &in.candidates[i]
		candidates[i] = rank.Candidate{
			Profile: c.profile, Created: c.brief.Created, Issue: c.matched.group.key.String(), General: c.brief.Tracker == store.StarterTracker,
		}
		for _, id := range subjects {
			candidates[i].Rulings = append(candidates[i].Rulings, in.rulingOn(id, c).Ruling)
		}
	}
	return candidates
}

// finding returns the best that a pair's duplicate group knows.
// It leaves out the members that the filter excludes, or that a person said are not this failure.
func (in *inquiry) finding(pair rank.Pair) (Finding, error) {
	c, subjects := &in.candidates[pair.Candidate], in.subjects()
	admits := func(b *store.Brief) bool {
		return in.Allows(b) && (len(subjects) == 0 || in.rulingOn(subjects[pair.Failure], &candidate{brief: b, original: b}).Ruling != rank.Refused)
	}
	return consultation{lessons: in.lessons, named: c.named, matched: c.matched, namedIsOriginal: true, admits: admits}.finding()
}
