package index

import (
	"context"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

// Relatives are the other reports that bear on one.
type Relatives struct {
	// Original is the report that this one duplicates, if that is imported.
	Original *Listed `json:"original,omitempty"`
	// Duplicates come oldest first. MoreDuplicates counts those beyond the limit.
	Duplicates     []Listed `json:"duplicates"`
	MoreDuplicates int      `json:"-"`
	// Similar leaves out the original and the duplicates.
	Similar []Match `json:"similar"`
	// Degraded is as in an Answer.
	Degraded bool `json:"degraded"`
}

// Relatives finds a report's original, its look-alikes, and up to limit of its duplicates.
func (ix *Index) Relatives(ctx context.Context, key store.Key, limit int) (*Relatives, error) {
	r, err := ix.outlineOf(ctx, key)
	if err != nil {
		return nil, err
	}
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	found := &Relatives{Duplicates: []Listed{}}
	if r.member != nil {
		if err := found.addGroup(l, r.member, limit); err != nil {
			return nil, err
		}
	}
	p := &paste{Question: Question{Title: r.title}, lessons: l, reading: &r.reading}
	return found, ix.inquire(ctx, p, func(in *inquiry) error {
		others := slices.DeleteFunc(in.ranking.Overall, func(pair rank.Pair) bool {
			c := &in.candidates[pair.Candidate]
			return pair.Verdict == rank.Weak || c.original.Key == key || l.distinct[[2]store.Key{key, c.original.Key}] ||
				(found.Original != nil && c.original.Key == found.Original.Key)
		})
		found.Degraded = in.degraded
		found.Similar, err = in.matches(ctx, others, DefaultLimit)
		return err
	})
}

func (r *Relatives) addGroup(l *lessons, m *member, limit int) error {
	if original := newOriginals(store.Filter{}).of(m); original != m {
		listed, err := l.listed(original.Brief)
		if err != nil {
			return err
		}
		r.Original = &listed
	}
	r.MoreDuplicates = max(len(m.duplicates)-limit, 0)
	for _, duplicate := range m.duplicates[:len(m.duplicates)-r.MoreDuplicates] {
		listed, err := l.listed(duplicate.Brief)
		if err != nil {
			return err
		}
		r.Duplicates = append(r.Duplicates, listed)
	}
	return nil
}

// outline is a report without its texts, so its size is bounded whatever theirs.
type outline struct {
	title   string
	history store.History
	// outcome is that of the report's duplicate group.
	outcome store.OutcomeKind
	member  *member
	reading signature.Reading
}

func (ix *Index) outlineOf(ctx context.Context, key store.Key) (*outline, error) {
	var o outline
	var texts []string
	err := ix.WithReport(ctx, key, func(r *Report) error {
		o = outline{title: r.Title, history: r.History, outcome: r.Best().Outcome.Kind, member: r.member}
		texts = abridged(r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	o.reading, err = read(ctx, l.redactor, nil, texts...)
	return &o, err
}

// abridged returns a report's texts or, if they are long, copies of the likeliest failures' lines, or else of its opening.
func abridged(r *Report) []string {
	const maxWhole, maxFailures, maxPiece = 256 << 10, 8, 24 << 10
	texts, size := r.Texts(), 0
	for _, text := range texts {
		size += len(text)
	}
	if size <= maxWhole {
		return texts
	}
	var pieces []string
	for _, f := range r.Failures[:min(len(r.Failures), maxFailures)] {
		lines := signature.Lines(texts[f.Part], f.FirstLine, f.LastLine)
		if len(lines) > maxPiece {
			lines = clip(signature.Lines(texts[f.Part], f.Line, f.LastLine), maxPiece)
		}
		pieces = append(pieces, strings.Clone(lines))
	}
	if len(pieces) == 0 {
		pieces = append(pieces, strings.Clone(clip(r.Body, maxPiece)))
	}
	return pieces
}
