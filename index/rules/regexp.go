package rules

import (
	"context"
	"strings"
)

// matches runs a pattern's regexp on a line. The result is invalid if ctx has ended.
func (p *pattern) matches(ctx context.Context, line string) bool {
	const hugeLine = 1 << 20
	expression, err := p.expression()
	switch {
	case err != nil || ctx.Err() != nil:
		return false
	case len(line) < hugeLine:
		return expression.MatchString(line)
	}
	// A huge line can take seconds, and only a reader can be interrupted.
	return expression.MatchReader(&interruptible{ctx, strings.NewReader(line)})
}

type interruptible struct {
	ctx  context.Context
	line *strings.Reader
}

func (r *interruptible) ReadRune() (rune, int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, 0, err
	}
	return r.line.ReadRune()
}
