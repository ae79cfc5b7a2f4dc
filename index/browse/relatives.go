package browse

import (
	"context"
	"strings"

	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/duplicate"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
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
func (br *Browser) Relatives(ctx context.Context, key store.Key, limit int) (*Relatives, error) {
	view, err := br.ix.Taught.Current(ctx)
	if err != nil {
		return nil, err
	}
	found := &Relatives{Duplicates: []answer.Listed{}}
	var title string
	var short *store.Report
	err = br.WithReport(ctx, key, func(r *Report) error {
		title, short = r.Title, abridged(r)
		if r.member == nil {
			return nil
		}
		return found.addGroup(view, r.member, limit)
	})
	if err != nil {
		return nil, err
	}
	// The stored failures lack most frames, and the flags and the context that ranking reads.
	reading, err := analysis.ExtractReport(ctx, view.Redactor, short)
	if err != nil {
		return nil, err
	}
	found.Similar, found.Degraded, err = br.ix.Matcher.Similar(ctx, view, title, reading, func(other store.Key) bool {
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
	shown := lists.Map(m.Duplicates[:min(len(m.Duplicates), limit)], func(d *duplicate.Member) *store.Brief { return d.Brief })
	r.MoreDuplicates = len(m.Duplicates) - len(shown)
	r.Duplicates, err = answer.List(view.Note, shown...)
	return err
}

// abridged returns a report whole if it is short. Of a long one it copies the likeliest failures' lines, or else the opening.
func abridged(r *Report) *store.Report {
	const maxWhole, maxFailures, maxPiece = 256 << 10, 8, 24 << 10
	if r.Size() <= maxWhole {
		return r.Report
	}
	texts := r.Texts()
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
