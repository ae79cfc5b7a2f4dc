package index

import (
	"context"
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

// Charted is a signature in a list, with the days on which it was reported or, in the lists of sightings, seen.
type Charted struct {
	*store.Signature
	Timeline []store.Day `json:"timeline"`
}

// Signatures returns a stretch of a list. What is marked as harmless is in none.
func (ix *Index) Signatures(ctx context.Context, list store.SignatureList, offset, limit int) ([]Charted, error) {
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	// At most so many are dropped, so the page is among those read.
	droppable := len(l.hints) + len(l.corrections)
	all, err := ix.sightings.Signatures(ctx, list, offset+limit+droppable)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(s *store.Signature) bool {
		return l.harmless(s.Signature) || (list == store.Unreported && l.confirmed(s.Signature))
	})
	days := ix.sightings.SeenDays
	if list == store.MostReported {
		days = ix.store.ReportedDays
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
	// Having is a stretch of the reports that have it, newest first. Confirmed are
	// those that people said it is.
	Having    []Listed      `json:"having"`
	Confirmed []Listed      `json:"confirmed"`
	Versions  []store.Tally `json:"versions"`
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
	Report Reference `json:"report"`
	Text   string    `json:"text"`
}

// Successor returns the signature that stands for one today, which is mostly
// itself. If only the report that used to have it is left, it returns that too.
func (ix *Index) Successor(ctx context.Context, id string) (string, *store.Key, error) {
	successor, last, err := ix.store.Successor(ctx, id)
	if err != nil || successor != id {
		return successor, last, err
	}
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return "", nil, err
	}
	if successor, ok := l.successors[id]; ok {
		switch s, err := ix.sightings.Signature(ctx, id); {
		case errors.Is(err, store.ErrNotFound), err == nil && s.Reports == 0:
			return successor, nil, nil
		case err != nil:
			return "", nil, err
		}
	}
	return id, last, nil
}

// Signature describes a signature, or returns a store.ErrNotFound.
func (ix *Index) Signature(ctx context.Context, id string, offset, limit int) (*SignatureDetail, error) {
	const maxSightings = 20
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	d := &SignatureDetail{Signature: store.Signature{Signature: id}, Frames: []store.Frame{}, Examples: []SignatureExample{}}
	confirmed := d.addLessons(l)
	if s, err := ix.sightings.Signature(ctx, id); err == nil {
		d.Signature = *s
	} else if !errors.Is(err, store.ErrNotFound) || d.Template == "" {
		return nil, err
	}
	nums, err := ix.store.Having(ctx, id, offset, limit)
	for _, step := range []func(){
		func() { d.Having, err = ix.list(ctx, l, nums) },
		func() { d.Confirmed, err = ix.list(ctx, l, confirmed) },
		func() { d.Versions, err = ix.store.AffectedVersions(ctx, id) },
		func() { d.Reported, err = ix.store.ReportedDays(ctx, id) },
		func() { d.Sighted, err = ix.sightings.SeenDays(ctx, id) },
		func() { d.Seen, err = ix.sightings.Seen(ctx, id) },
		func() { d.Latest, err = ix.sightings.Sightings(ctx, id, maxSightings) },
		func() { err = ix.addExamples(ctx, d, nums) },
	} {
		if err != nil {
			break
		}
		step()
	}
	return d, err
}

// addLessons adds what people taught, and returns the reports that they confirmed.
func (d *SignatureDetail) addLessons(l *lessons) (confirmed []store.Num) {
	var example *store.Example
	var owner store.Key
	if h, ok := l.hints[d.Signature.Signature]; ok {
		d.Hint, d.HintEdit, example, owner = h.Hint.Kind, h.ID, h.example, h.key
	}
	for _, c := range l.corrections[d.Signature.Signature] {
		if c.Correction.Same {
			confirmed, example, owner = append(confirmed, c.num), &c.Correction.Example, c.key
		}
	}
	if example != nil {
		d.Template, d.Examples = example.Template, append(d.Examples, SignatureExample{Reference{Key: owner}, example.Excerpt})
	}
	return confirmed
}

func (ix *Index) addExamples(ctx context.Context, d *SignatureDetail, nums []store.Num) error {
	const maxExamples, around, maxText = 3, 12, 4000
	contents, err := ix.store.Contents(ctx, nums[:min(len(nums), maxExamples)])
	if err != nil {
		return err
	}
	for _, content := range contents {
		r, err := content.Report()
		if err != nil {
			return err
		}
		f, err := ix.store.FailureWith(ctx, content.Num, d.Signature.Signature)
		if err != nil {
			return err
		}
		if texts := r.Texts(); int(f.Part) < len(texts) { // else it has just been updated
			text := signature.Lines(texts[f.Part], max(f.FirstLine, f.Line-around), min(f.LastLine, f.Line+around))
			d.Frames, d.Examples = f.Frames, append(d.Examples, SignatureExample{Reference{r.Key, r.Title, r.URL}, clip(text, maxText)})
		}
	}
	return nil
}
