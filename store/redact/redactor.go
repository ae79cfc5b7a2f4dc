package redact

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A Redactor applies the built-in rules and then an operator's patterns, so a pattern can never hide a
// rule's cue. A nil Redactor has no patterns. It is safe for concurrent use.
type Redactor struct{ finders []finder }

// New returns the Redactor for patterns, which is nil if there are none.
func New(patterns ...Pattern) (*Redactor, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	r := &Redactor{}
	for _, p := range patterns {
		find, err := p.compile()
		if err != nil {
			return nil, err
		}
		r.finders = append(r.finders, find)
	}
	return r, nil
}

// Text is the package's [Text] with the patterns too. It is idempotent and keeps every line break.
func (r *Redactor) Text(s string) string {
	s, _ = r.TextContext(context.Background(), s)
	return s
}

// TextContext is Text for a long text. It fails only when ctx ends.
func (r *Redactor) TextContext(ctx context.Context, s string) (string, error) {
	for range maxPasses {
		redacted := applyRules(ctx, s)
		if redacted == s && r != nil {
			redacted = r.scanLines(ctx, s)
		}
		if err := ctx.Err(); err != nil {
			return "", err
		}
		if redacted == s {
			return s, nil
		}
		s = redacted
	}
	// The passes did not converge. Hiding the whole text is the only result that is safe, idempotent and linear.
	return strings.Repeat(Mark+"\n", strings.Count(s, "\n")) + Mark, nil
}

// scanLines hides what the patterns find. Its result is invalid if ctx has ended.
func (r *Redactor) scanLines(ctx context.Context, s string) string {
	out := masker{text: s}
	at, lines := 0, 0
	for whole := range strings.Lines(s) {
		lines++
		if lines%contextCheckInterval == 0 && ctx.Err() != nil {
			return s
		}
		line := strings.TrimRight(whole, "\r\n")
		if redacted := r.line(line); redacted != line {
			out.replace(span{at, at + len(line)}, redacted)
		}
		at += len(whole)
	}
	return out.finish()
}

// line hides secrets until no pattern finds another. If a pattern keeps matching beside each
// new mark, as `\bx` does in "xxx…", the whole line is hidden.
func (r *Redactor) line(line string) string {
	for range maxPasses {
		var found []span
		for _, find := range r.finders {
			found = find(found, line)
		}
		redacted := hideAll(line, found)
		if redacted == line {
			return line
		}
		line = redacted
	}
	return Mark
}

// hideAll puts one mark for each run of overlapping secrets. The marks that are
// there count as secrets, so that none is ever cut in two.
func hideAll(line string, secrets []span) string {
	if len(secrets) == 0 {
		return line
	}
	for at := 0; ; {
		i := strings.Index(line[at:], Mark)
		if i < 0 {
			break
		}
		at += i + len(Mark)
		secrets = append(secrets, span{at - len(Mark), at})
	}
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	out := masker{text: line}
	for _, secret := range secrets {
		out.hide(secret)
		out.done = max(out.done, secret.end) // the last mark also covers a secret that overlaps it
	}
	return out.finish()
}

// Finds reports whether one of the operator's patterns matches in s. It ignores the built-in rules.
func (r *Redactor) Finds(s string) bool { return r != nil && r.scanLines(context.Background(), s) != s }
