package redact

import (
	"context"
	"strings"
)

// A search finds the secrets of s that something in s[part.start:part.end] announces. The part starts a line.
// The search's result is invalid if ctx has ended.
type search func(ctx context.Context, s string, part span) findings

// findings are secrets in order, none of which overlaps another.
type findings struct {
	secrets []span
	// done is where the last thing that the search read as a whole ends. That may be beyond its part.
	done int
}

// hideFound hides the secrets that a search finds.
func hideFound(ctx context.Context, s string, find search) string {
	secrets, ok := searchHalves(ctx, s, find)
	if !ok {
		secrets = find(ctx, s, span{0, len(s)}).secrets
	}
	out := masker{text: s}
	for _, secret := range secrets {
		out.hide(secret)
	}
	return out.finish()
}

// searchHalves searches the halves of a long text on two cores. It reports false if the text is short,
// or if something spans the halves, so that one search of the whole might find other secrets.
func searchHalves(ctx context.Context, s string, find search) (secrets []span, ok bool) {
	const long = 1 << 20
	if len(s) < long {
		return nil, false
	}
	_, secondHalf, _ := strings.Cut(s[len(s)/2:], "\n")
	half, later := len(s)-len(secondHalf), make(chan findings, 1)
	go func() {
		defer close(later)
		defer func() { _ = recover() }() // the search of the whole then panics where a caller can recover
		later <- find(ctx, s, span{half, len(s)})
	}()
	first := find(ctx, s, span{0, half})
	second, finished := <-later
	if !finished || first.done > half || (len(second.secrets) > 0 && first.done > second.secrets[0].start) {
		return nil, false
	}
	return append(first.secrets, second.secrets...), true
}
