package browse

import (
	"context"
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/duplicate"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/store"
)

// Signatures lists and describes the signatures of reports and pastes.
type Signatures struct {
	store      *store.Store
	taught     *taught.Cache
	duplicates *duplicate.Cache
	sightings  *store.SightingQueue
}

// NewSignatures returns the Signatures of an index.
func NewSignatures(ix *index.Index) *Signatures {
	return &Signatures{ix.Store, ix.Taught, ix.Duplicates, ix.Sightings.SightingQueue}
}

// Charted is a signature in a list, with the days on which it was reported or, in the lists of sightings, seen.
type Charted struct {
	*store.Signature
	Timeline []store.Day `json:"timeline"`
}

// List returns a page of a list, without the signatures that are marked as harmless.
func (ss *Signatures) List(ctx context.Context, list store.SignatureList, offset, limit int) ([]Charted, error) {
	view, err := ss.taught.Current(ctx)
	if err != nil {
		return nil, err
	}
	// At most so many are dropped, so the page is among those read.
	droppable := view.MarkedSignatures()
	all, err := ss.sightings.Signatures(ctx, list, offset+limit+droppable)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(s *store.Signature) bool {
		return view.IsHarmless(s.Signature) || (list == store.Unreported && view.IsConfirmed(s.Signature))
	})
	days := ss.sightings.SeenDays
	if list == store.MostReported {
		days = ss.store.ReportedDays
	}
	page := []Charted{}
	for _, s := range all[min(offset, len(all)):min(offset+limit, len(all))] {
		timeline, err := days(ctx, s.Signature)
		if err != nil {
			return nil, err
		}
		page = append(page, Charted{s, timeline})
	}
	return page, nil
}

// SignatureDetail is all that is known of a signature.
type SignatureDetail struct {
	store.Signature
	Frames   []store.Frame      `json:"frames"`
	Examples []SignatureExample `json:"examples"`
	// Having is a page of the reports that have it, newest first. Confirmed are
	// those that people said it is.
	Having    []answer.Listed `json:"having"`
	Confirmed []answer.Listed `json:"confirmed"`
	Versions  []store.Tally   `json:"versions"`
	// Reported and Sighted are its timelines.
	Reported []store.Day      `json:"reported"`
	Sighted  []store.Day      `json:"sighted"`
	Seen     store.Seen       `json:"seen"`
	Latest   []store.Sighting `json:"latest"`
	// Hint is what people marked it as, and HintEdit the change that did.
	Hint     store.HintKind `json:"hint,omitempty"`
	HintEdit string         `json:"hint_edit,omitempty"`
}

// SignatureExample is a signature's failure as a report has it.
type SignatureExample struct {
	Report answer.Reference `json:"report"`
	Text   string           `json:"text"`
}

// Successor returns the current signature for id, which is mostly id itself. If the
// signature is gone without a successor, it also returns the last report that had it.
func (ss *Signatures) Successor(ctx context.Context, id string) (string, *store.Key, error) {
	successor, last, err := ss.store.Successor(ctx, id)
	if err != nil || successor != id {
		return successor, last, err
	}
	view, err := ss.taught.Current(ctx)
	if err != nil {
		return "", nil, err
	}
	if successor, ok := view.Successor(id); ok {
		switch s, err := ss.sightings.Signature(ctx, id); {
		case errors.Is(err, store.ErrNotFound), err == nil && s.Reports == 0:
			return successor, nil, nil
		case err != nil:
			return "", nil, err
		}
	}
	return id, last, nil
}

// Detail describes a signature with a page of its reports, or returns a store.ErrNotFound.
func (ss *Signatures) Detail(ctx context.Context, id string, offset, limit int) (*SignatureDetail, error) {
	const maxSightings = 20
	view, err := ss.taught.Current(ctx)
	if err != nil {
		return nil, err
	}
	d := &SignatureDetail{Signature: store.Signature{Signature: id}, Frames: []store.Frame{}, Examples: []SignatureExample{}}
	confirmed := d.addTaught(view)
	if s, err := ss.sightings.Signature(ctx, id); err == nil {
		d.Signature = *s
	} else if !errors.Is(err, store.ErrNotFound) || d.Template == "" {
		return nil, err
	}
	nums, err := ss.store.PageWithSignature(ctx, id, offset, limit)
	for _, step := range []func(){
		func() { d.Having, err = ss.listReports(ctx, view, nums) },
		func() { d.Confirmed, err = ss.listReports(ctx, view, confirmed) },
		func() { d.Versions, err = ss.store.AffectedVersions(ctx, id) },
		func() { d.Reported, err = ss.store.ReportedDays(ctx, id) },
		func() { d.Sighted, err = ss.sightings.SeenDays(ctx, id) },
		func() { d.Seen, err = ss.sightings.Seen(ctx, id) },
		func() { d.Latest, err = ss.sightings.Sightings(ctx, id, maxSightings) },
		func() { err = ss.addExamples(ctx, d, nums) },
	} {
		if err != nil {
			break
		}
		step()
	}
	return d, err
}

// addTaught adds what people taught, and returns the reports that they confirmed.
func (d *SignatureDetail) addTaught(view *taught.View) (confirmed []store.Num) {
	var example *store.Example
	var owner store.Key
	if h, ok := view.HintOn(d.Signature.Signature); ok {
		d.Hint, d.HintEdit, example, owner = h.Hint.Kind, h.ID, h.Example, h.Key
	}
	for _, c := range view.Corrections(d.Signature.Signature) {
		if c.Correction.Same {
			confirmed, example, owner = append(confirmed, c.Num), &c.Correction.Example, c.Key
		}
	}
	if example != nil {
		d.Template, d.Examples = example.Template, append(d.Examples, SignatureExample{answer.Reference{Key: owner}, example.Excerpt})
	}
	return confirmed
}

func (ss *Signatures) addExamples(ctx context.Context, d *SignatureDetail, nums []store.Num) error {
	const maxExamples, around, maxText = 3, 12, 4000
	contents, err := ss.store.Contents(ctx, nums[:min(len(nums), maxExamples)])
	if err != nil {
		return err
	}
	for _, content := range contents {
		r, err := content.Report()
		if err != nil {
			return err
		}
		f, err := ss.store.FailureWith(ctx, content.Num, d.Signature.Signature)
		if err != nil {
			return err
		}
		if texts := r.Texts(); int(f.Part) < len(texts) { // else it has just been updated
			text := logtext.Lines(texts[f.Part], max(f.FirstLine, f.Line-around), min(f.LastLine, f.Line+around))
			d.Frames, d.Examples = f.Frames, append(d.Examples, SignatureExample{answer.Reference{Key: r.Key, Title: r.Title, URL: r.URL}, answer.Clip(text, maxText)})
		}
	}
	return nil
}

// listReports returns those of the numbered reports that exist, in order.
func (ss *Signatures) listReports(ctx context.Context, view *taught.View, nums []store.Num) ([]answer.Listed, error) {
	briefs, err := ss.store.Briefs(ctx, nums)
	if err != nil {
		return nil, err
	}
	return answer.List(view.Note, briefs...)
}
