package index

import (
	"context"
	"errors"
	"strings"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
)

// evidence explains a pair: by its rule or correction, by the two failures if they have
// something in common, and otherwise by the words that the paste and the report share.
func (e *explainer) evidence(ctx context.Context, pair rank.Pair) ([]answer.Evidence, error) {
	const minAgreement = 0.3
	p, c, signals := e.paste, &e.candidates[pair.Candidate], &pair.Signals
	var evidence []answer.Evidence
	if pair.Override != rank.NoOverride {
		evidence = append(evidence, p.overrideOf(p.signatures()[pair.Failure], c.brief.Num, c.original.Num).evidence(p.question.Text))
	}
	if pair.Theirs >= 0 && max(signals[rank.Signature], signals[rank.Message], signals[rank.Frames]) >= minAgreement {
		theirs, err := e.store.Failure(ctx, c.brief.Num, pair.Theirs)
		if err == nil {
			return append(evidence, answer.CompareFailures(&e.failures[pair.Failure], theirs, pair.Caveat())...), nil
		}
		if !errors.Is(err, store.ErrNotFound) { // else the report has just been updated
			return nil, err
		}
	}
	if evidence != nil {
		return evidence, nil
	}
	return e.sharedWords(ctx, pair)
}

// sharedWords shows the passages of the paste and the report that share most rare words.
// For a weak match it uses only the report's title, which spares reading the report.
func (e *explainer) sharedWords(ctx context.Context, pair rank.Pair) ([]answer.Evidence, error) {
	const maxShared = 40
	c := &e.candidates[pair.Candidate]
	shared := e.query.Shared(c.profile)
	shared = shared[:min(len(shared), maxShared)]

	theirs := answer.SplitPassages(e.splitter, c.brief.Title).Best(shared)
	if pair.Verdict != rank.Weak {
		err := e.store.WithReport(ctx, c.brief.Key, func(r *store.Report) error {
			theirs = strings.Clone(answer.SplitPassages(e.splitter, append([]string{r.Title}, r.Texts()...)...).Best(shared))
			return nil
		})
		if err != nil && !errors.Is(err, store.ErrNotFound) { // else it has just been deleted
			return nil, err
		}
	}
	return []answer.Evidence{answer.CompareTexts(e.passagesOf(pair.Failure), theirs, shared)}, nil
}

// passagesOf returns the passages of the paste's i-th failure, or of its text if it has none.
func (e *explainer) passagesOf(i int) *answer.Passages {
	if e.passages[i] == nil {
		p := e.paste
		texts := []string{p.question.Title, p.reading.Context}
		if len(e.failures) > 0 {
			texts = []string{p.question.Title, e.failures[i].Summary, p.reading.Failures[i].Excerpt}
		}
		e.passages[i] = answer.SplitPassages(e.splitter, texts...)
	}
	return e.passages[i]
}
