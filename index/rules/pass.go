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
	// open holds the trie nodes of the phrases that match up to the current word. spare is the buffer for
	// the next word's.
	open, spare []int

	// seen is indexed by pattern, and lines by rule. literalLine has the last line that had each literal.
	seen        []patternState
	literalLine []int
	lines       [][]int
}

// patternState records where a pattern was seen. It holds line numbers, so nothing need be reset
// between lines.
type patternState struct {
	first int
	// These are the last lines on which the pattern was a candidate, was run, and matched.
	candidate, tried, found int
	// searched is set once an ungated regexp has had its own pass.
	searched bool
}

func (s *Set) newPass(ctx context.Context, text string) *pass {
	return &pass{
		Set: s, ctx: ctx, text: text,
		seen: make([]patternState, len(s.patterns)), literalLine: make([]int, len(s.gatedBy)), lines: make([][]int, len(s.rules)),
	}
}

// read matches the lines of a part of the text. above is the number of lines before the part.
func (p *pass) read(part string, above int) {
	for number, line := range visibleLines(p.ctx, part) {
		p.number, p.line = above+number, line
		p.readLine()
	}
}

// merge adds what was found in a later part.
func (p *pass) merge(later *pass) {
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
		p.tryRules(p.patterns[id].triggers)
	}
	p.tryRules(p.everyLine)
}

func (p *pass) addCandidates(ids []int) {
	for _, id := range ids {
		if p.seen[id].candidate != p.number {
			p.seen[id].candidate = p.number
			p.candidates = append(p.candidates, id)
		}
	}
}

func (p *pass) tryRules(sameLineRules []int) {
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
		seen.tried = p.number
		if p.passesGate(pattern.gate) && pattern.matches(p.ctx, p.line) {
			seen.found = p.number
		}
	}
	return seen.found == p.number
}

func (p *pass) passesGate(gate [][]int) bool {
	inLine := func(literal int) bool { return p.literalLine[literal] == p.number }
	return !slices.ContainsFunc(gate, func(literals []int) bool { return !slices.ContainsFunc(literals, inLine) })
}
