package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/signature"
)

const (
	// maxFailures is the most failures that one text yields.
	maxFailures = 50
	// maxPerWeight bounds the distinct failures remembered at each weight, so
	// that a flood of errors cannot crowd out the crash that follows.
	maxPerWeight = 200
)

// tally counts the occurrences of each signature, and then joins the failures that repeat one another.
type tally struct {
	entries     []*entry
	bySignature map[string]*entry
	perWeight   [weightCount]int
	overflow    int
}

func (t *tally) add(e *entry) {
	e.Count, e.Spans, e.latest = 1, []signature.Span{e.Span}, e.Span
	if first, ok := t.bySignature[e.Signature]; ok {
		first.absorb(e)
		return
	}
	if t.perWeight[e.weight()] == maxPerWeight {
		t.overflow++
		return
	}
	if t.bySignature == nil {
		t.bySignature = map[string]*entry{}
	}
	t.perWeight[e.weight()]++
	t.bySignature[e.Signature] = e
	t.entries = append(t.entries, e)
}

// distinct returns the failures, likeliest cause first. harmless may be nil.
func (t *tally) distinct(harmless func(signature string) bool) Result {
	slices.SortStableFunc(t.entries, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.priority(), a.priority()), cmp.Compare(a.Part, b.Part), cmp.Compare(a.Line, b.Line))
	})
	var kept, noise distinctEntries
	omitted := t.overflow
	for _, e := range t.entries {
		f := worded{e, " " + strings.Join(e.Words(), " ") + " "}
		switch {
		case kept.absorb(f):
		case len(f.Frames) == 0 && noise.absorb(f): // a stack trace is never dropped as the echo of noise
		case harmless != nil && harmless(f.Signature):
			noise = append(noise, f)
		case len(kept) > 0 && f.weight() <= weightSummary && kept[0].priority() > f.priority():
			// Warnings and summaries are dropped when there is a real failure.
		case len(kept) == maxFailures:
			omitted++
		default:
			f.Minor = len(kept) > 0 && f.weight() <= weightError && kept[0].weight() >= weightTrace
			kept = append(kept, f)
		}
	}
	if len(kept) > 0 && kept[0].Aside { // the run survived them all, so none is set aside
		for _, f := range kept {
			f.Aside = false
		}
	}
	return Result{Failures: kept.failures(), Noise: noise.failures(), Omitted: omitted}
}

// worded is an entry with the kept words of its message, each between spaces.
type worded struct {
	*entry
	words string
}

// distinctEntries are entries of which none repeats another.
type distinctEntries []worded

func (d distinctEntries) failures() []signature.Failure {
	failures := slices.Grow([]signature.Failure(nil), len(d))
	for _, f := range d {
		failures = append(failures, f.Failure)
	}
	return failures
}

// absorb counts f with the first entry that it repeats, and reports whether there is one.
func (d distinctEntries) absorb(f worded) bool {
	i := slices.IndexFunc(d, f.repeats)
	if i >= 0 {
		d[i].absorb(f.entry)
	}
	return i >= 0
}

// repeats reports whether two failures with different signatures are the same one:
// raised again, or logged in other words.
func (f worded) repeats(other worded) bool {
	if f.Subject != "" && other.Subject != "" && f.Subject != other.Subject {
		return false
	}
	if len(f.Frames) > 0 && len(other.Frames) > 0 {
		return f.Kind == other.Kind && f.words == other.words && f.KeyFrames()[0] == other.KeyFrames()[0]
	}
	sameWords := f.words == other.words && (f.Kind == other.Kind || (len(f.Words()) > 1 && (f.Kind == "" || other.Kind == "")))
	return sameWords || f.quotes(other) || other.quotes(f)
}

// quotes reports whether f's message holds the whole of another's, which must be too long for that to be chance.
func (f worded) quotes(other worded) bool {
	const minWords = 3
	if len(other.Words()) < minWords || (other.Generic && len(other.Frames) == 0) {
		return other.Kind != "" && len(other.Frames) > 0 && strings.HasSuffix(f.words, strings.ToLower(other.Kind)+other.words)
	}
	return strings.Contains(f.words, other.words)
}
