// Package extract finds the failures in a text. It runs the dialects over the text's
// clean lines, follows the steps of a CI run, joins repeats, and puts the likeliest
// cause first. It does no I/O.
package extract

import (
	"cmp"
	"context"

	"github.com/seenit-kb/seenit/index/signature"
)

// Result is what a text holds.
type Result struct {
	// Failures come likeliest cause first.
	Failures []signature.Failure
	// Omitted counts the less likely failures that did not fit in Failures.
	Omitted int
	// Noise holds the harmless failures, which are not among Failures.
	Noise []signature.Failure
	// Prose is set when a person wrote the text, rather than a program.
	Prose bool
	// Context holds the lines outside the failures, without their prefixes. From a
	// longer text it leaves out routine logging, and from a long log all but the
	// lines that lead up to a failure.
	Context string
}

// Read finds the failures in a paste, or in the texts of one report. Its time and memory are linear in
// the length of the texts. It should fail only when ctx ends.
func Read(ctx context.Context, texts ...string) (Result, error) {
	return ReadIgnoring(ctx, nil, texts...)
}

// ReadIgnoring is like Read, but moves failures with a harmless signature, and their echoes, to Noise.
func ReadIgnoring(ctx context.Context, harmless func(signature string) bool, texts ...string) (Result, error) {
	var (
		found  tally
		prose  proseCounter
		around surroundings
	)
	for part, text := range texts {
		var ci steps
		for w := range scanned(ctx, text) {
			if err := cmp.Or(w.err, ctx.Err()); err != nil {
				return Result{}, err
			}
			for _, e := range w.entries {
				e.Part = part
				found.add(e)
			}
			prose.add(w.Window)
			around.add(w)
			ci.add(w.Window)
		}
		ci.applyTo(&found, part)
	}
	result := found.distinct(harmless)
	result.Prose, result.Context = prose.isProse(), around.text(len(result.Failures) > 0)
	return result, ctx.Err()
}
