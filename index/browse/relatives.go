package browse

import (
	"context"
	"strings"

	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/duplicate"
	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/store"
)

// Relatives are the other reports that are linked with a report or resemble it.
type Relatives struct {
	// Original is the report that this one duplicates, if that is imported.
	Original *answer.Listed `json:"original,omitempty"`
	// Duplicates come oldest first. MoreDuplicates counts those beyond the limit.
	Duplicates     []answer.Listed `json:"duplicates"`
	MoreDuplicates int             `json:"-"`
	// Similar leaves out the original and the duplicates.
	Similar []answer.Match `json:"similar"`
	// Degraded is as in an Answer.
	Degraded bool `json:"degraded"`
}

// Relatives finds a report's original, its look-alikes, and up to limit of its duplicates.
func (rs *Reports) Relatives(ctx context.Context, key store.Key, limit int) (*Relatives, error) {
	view, err := rs.taught.Current(ctx)
	if err != nil {
		return nil, err
	}
	r, err := rs.outlineOf(ctx, view, key)
	if err != nil {
		return nil, err
	}
	found := &Relatives{Duplicates: []answer.Listed{}}
	if r.member != nil {
		if err := found.addGroup(view, r.member, limit); err != nil {
			return nil, err
		}
	}
	found.Similar, found.Degraded, err = rs.matcher.Similar(ctx, view, r.title, r.reading, func(other store.Key) bool {
		return other == key || view.AreDistinct(key, other) || (found.Original != nil && other == found.Original.Key)
	})
	return found, err
}

func (r *Relatives) addGroup(view *taught.View, m *duplicate.Member, limit int) (err error) {
	if original := duplicate.NewOriginals(store.Filter{}).Of(m); original != m {
		listed, err := answer.List(view.Note, original.Brief)
		if err != nil {
			return err
		}
		r.Original = &listed[0]
	}
	shown := make([]*store.Brief, min(len(m.Duplicates), limit))
	for i := range shown {
		shown[i] = m.Duplicates[i].Brief
	}
	r.MoreDuplicates = len(m.Duplicates) - len(shown)
	r.Duplicates, err = answer.List(view.Note, shown...)
	return err
}

// outline is a report without its texts, so its size is bounded whatever theirs.
type outline struct {
	title   string
	history store.History
	// outcome is that of the report's duplicate group.
	outcome store.OutcomeKind
	member  *duplicate.Member
	// reading is extracted afresh: the stored failures lack most frames, and the
	// flags and the context that ranking reads.
	reading extract.Result
}

func (rs *Reports) outlineOf(ctx context.Context, view *taught.View, key store.Key) (*outline, error) {
	var o outline
	var short *store.Report
	err := rs.With(ctx, key, func(r *Report) error {
		o = outline{title: r.Title, history: r.History, outcome: r.Best().Outcome.Kind, member: r.member}
		short = abridged(r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	o.reading, err = analysis.ExtractReport(ctx, view.Redactor, short)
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
		return &store.Report{Body: strings.Clone(answer.Clip(r.Body, maxPiece))}
	}
	var short store.Report
	for _, f := range r.Failures[:min(len(r.Failures), maxFailures)] {
		lines := logtext.Lines(texts[f.Part], f.FirstLine, f.LastLine)
		if len(lines) > maxPiece {
			lines = answer.Clip(logtext.Lines(texts[f.Part], f.Line, f.LastLine), maxPiece)
		}
		short.Attachments = append(short.Attachments, store.Attachment{Body: strings.Clone(lines)})
	}
	return &short
}
