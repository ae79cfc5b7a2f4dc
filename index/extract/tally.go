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
		e.phrase = " " + strings.Join(e.Words(), " ") + " "
		switch {
		case kept.absorb(e):
		case len(e.Frames) == 0 && noise.absorb(e): // a stack trace is never dropped as the echo of noise
		case harmless != nil && harmless(e.Signature):
			noise = append(noise, e)
		case len(kept) > 0 && e.weight() <= weightSummary && kept[0].priority() > e.priority():
			// Warnings and summaries are dropped when there is a real failure.
		case len(kept) == maxFailures:
			omitted++
		default:
			e.Minor = len(kept) > 0 && e.weight() <= weightError && kept[0].weight() >= weightTrace
			kept = append(kept, e)
		}
	}
	if len(kept) > 0 && kept[0].Aside { // the run survived them all, so none is set aside
		for _, e := range kept {
			e.Aside = false
		}
	}
	return Result{Failures: kept.failures(), Noise: noise.failures(), Omitted: omitted}
}

// distinctEntries are entries of which none repeats another.
type distinctEntries []*entry

func (d distinctEntries) failures() []signature.Failure {
	failures := slices.Grow([]signature.Failure(nil), len(d))
	for _, e := range d {
		failures = append(failures, e.Failure)
	}
	return failures
}

// absorb counts e with the first entry that it repeats, and reports whether there is one.
func (d distinctEntries) absorb(e *entry) bool {
	i := slices.IndexFunc(d, e.repeats)
	if i >= 0 {
		d[i].absorb(e)
	}
	return i >= 0
}

// repeats reports whether two failures with different signatures are the same one:
// raised again, or logged in other words.
func (e *entry) repeats(other *entry) bool {
	if e.Subject != "" && other.Subject != "" && e.Subject != other.Subject {
		return false
	}
	if len(e.Frames) > 0 && len(other.Frames) > 0 {
		return e.Kind == other.Kind && e.phrase == other.phrase && e.KeyFrames()[0] == other.KeyFrames()[0]
	}
	sameWords := e.phrase == other.phrase && (e.Kind == other.Kind || (len(e.Words()) > 1 && (e.Kind == "" || other.Kind == "")))
	return sameWords || e.quotes(other) || other.quotes(e)
}

// quotes reports whether e's message holds the whole of another's, which must be too long for that to be chance.
func (e *entry) quotes(other *entry) bool {
	const minWords = 3
	if len(other.Words()) < minWords || (other.Generic && len(other.Frames) == 0) {
		return other.Kind != "" && len(other.Frames) > 0 && strings.HasSuffix(e.phrase, strings.ToLower(other.Kind)+other.phrase)
	}
	return strings.Contains(e.phrase, other.phrase)
}
