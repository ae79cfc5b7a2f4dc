package extract

import (
	"cmp"
	"context"

	"github.com/seenit-kb/seenit/index/logtext"
)

// scannedText is what one text holds, before its failures are ordered.
type scannedText struct {
	// candidates may have ended the run, and survived did not. Both are in the order of the text.
	candidates, survived []*entry
	dropped              int
	// passed is set if the text is of a run that passed.
	passed bool
	// lines is how many clean lines it has.
	lines    int
	steps    steps
	survival *survival
}

// scanText finds the failures of a text, and follows the run that it is the log of. It shows each window to visit.
func scanText(ctx context.Context, s logtext.Section, part int, visit func(*window)) (*scannedText, error) {
	t := &scannedText{survival: newSurvival()}
	var found tally
	for w := range scanned(ctx, s) {
		if err := cmp.Or(w.err, ctx.Err()); err != nil {
			return nil, err
		}
		w.offset, t.lines = t.lines, t.lines+len(w.Lines)
		for _, e := range w.entries {
			o := &e.occurrences[0]
			e.Part, o.Part, o.first, o.last = part, part, w.offset+o.first, w.offset+o.last
			found.add(e)
		}
		for i, event := range w.events {
			t.steps.follow(w, event)
			t.survival.follow(w, i)
		}
		t.steps.recent = t.steps.outputBefore(w, len(w.Lines))
		visit(w)
	}
	t.candidates, t.survived, t.passed = t.survival.split(found.entries(), t.lines)
	t.dropped = found.dropped
	if e := t.steps.guess(t.candidates); e != nil {
		e.Part, e.occurrences[0].Part = part, part
		t.candidates = append(t.candidates, e)
	}
	return t, ctx.Err()
}
