package rules

import (
	"cmp"
	"context"
	"slices"
)

// pass is the state of reading a text, or a part of it.
type pass struct {
	*Set
	ctx  context.Context
	text string

	number int
	line   string
	// candidates are the patterns that the line may have.
	candidates []int
	// open holds the phrases that are under way at a word, and spare is room for the next word's.
	open, spare []int

	// seen is by pattern, literalLine (the last line that had it) by literal, and lines by rule.
	seen        []sighting
	literalLine []int
	lines       [][]int
}

// sighting is what is known of a pattern. It holds line numbers, so that nothing is reset between lines.
type sighting struct {
	first int
	// candidate, tried and found are the last lines on which it was each.
	candidate, tried, found int
	// searched is set once an ungated regexp has had its own pass.
	searched bool
}

func (s *Set) newPass(ctx context.Context, text string) *pass {
	return &pass{
		Set: s, ctx: ctx, text: text,
		seen: make([]sighting, len(s.patterns)), literalLine: make([]int, len(s.gatedBy)), lines: make([][]int, len(s.rules)),
	}
}

// read goes through a part of the text, which has a number of lines above it.
func (p *pass) read(part string, above int) {
	for number, line := range visibleLines(p.ctx, part) {
		p.number, p.line = above+number, line
		p.readLine()
	}
}

// absorb adds what was found in a later part.
func (p *pass) absorb(later *pass) {
	for id := range p.seen {
		p.seen[id].first = cmp.Or(p.seen[id].first, later.seen[id].first)
	}
	for i, lines := range later.lines {
		p.lines[i] = append(p.lines[i], lines[:min(len(lines), maxLines-len(p.lines[i]))]...)
	}
}

func (p *pass) readLine() {
	p.candidates = p.candidates[:0]
	p.findPhrases()
	p.findLiterals()
	for _, id := range p.candidates {
		if p.patterns[id].wholeLog && p.seen[id].first == 0 && p.onLine(id) {
			p.seen[id].first = p.number
		}
		p.try(p.patterns[id].wakes)
	}
	p.try(p.everyLine)
}

func (p *pass) addCandidates(ids []int) {
	for _, id := range ids {
		if p.seen[id].candidate != p.number {
			p.seen[id].candidate = p.number
			p.candidates = append(p.candidates, id)
		}
	}
}

func (p *pass) try(sameLineRules []int) {
	for _, i := range sameLineRules {
		if lines := p.lines[i]; len(lines) < maxLines && !slices.Contains(lines, p.number) && p.rules[i].satisfied(p.onLine) {
			p.lines[i] = append(lines, p.number)
		}
	}
}

// onLine reports whether the current line has a pattern.
func (p *pass) onLine(id int) bool {
	pattern, seen := &p.patterns[id], &p.seen[id]
	if pattern.expression == nil {
		return seen.candidate == p.number
	}
	if seen.tried != p.number {
		if seen.tried = p.number; p.passes(pattern.gate) && pattern.matches(p.ctx, p.line) {
			seen.found = p.number
		}
	}
	return seen.found == p.number
}

func (p *pass) passes(gate [][]int) bool {
	for _, literals := range gate {
		if !slices.ContainsFunc(literals, func(literal int) bool { return p.literalLine[literal] == p.number }) {
			return false
		}
	}
	return true
}
