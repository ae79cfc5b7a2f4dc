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
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	r, err := ix.outlineOf(ctx, l, key)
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
	err = ix.inquire(ctx, p, func(in *inquiry) error {
		others := slices.DeleteFunc(in.ranking.Overall, func(pair rank.Pair) bool {
			c := &in.candidates[pair.Candidate]
			return pair.Verdict == rank.Weak || c.original.Key == key || l.distinct[[2]store.Key{key, c.original.Key}] ||
				(found.Original != nil && c.original.Key == found.Original.Key)
		})
		found.Degraded = in.degraded
		found.Similar, err = in.matches(ctx, others, DefaultLimit)
		return err
	})
	return found, err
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

func (ix *Index) outlineOf(ctx context.Context, l *lessons, key store.Key) (*outline, error) {
	var o outline
	var short *store.Report
	err := ix.WithReport(ctx, key, func(r *Report) error {
		o = outline{title: r.Title, history: r.History, outcome: r.Best().Outcome.Kind, member: r.member}
		short = abridged(r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	o.reading, err = readReport(ctx, l.redactor, short)
	return &o, err
}

// abridged returns a report whole if it is short. Of a long one it copies the likeliest failures' lines, or else the opening.
func abridged(r *Report) *store.Report {
	const maxWhole, maxFailures, maxPiece = 256 << 10, 8, 24 << 10
	texts, size := r.Texts(), 0
	for _, text := range texts {
		size += len(text)
	}
	if size <= maxWhole {
		return r.Report
	}
	if len(r.Failures) == 0 {
		return &store.Report{Body: strings.Clone(clip(r.Body, maxPiece))}
	}
	var short store.Report
	for _, f := range r.Failures[:min(len(r.Failures), maxFailures)] {
		lines := signature.Lines(texts[f.Part], f.FirstLine, f.LastLine)
		if len(lines) > maxPiece {
			lines = clip(signature.Lines(texts[f.Part], f.Line, f.LastLine), maxPiece)
		}
		short.Attachments = append(short.Attachments, store.Attachment{Body: strings.Clone(lines)})
	}
	return &short
}
