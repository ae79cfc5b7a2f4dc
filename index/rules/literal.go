package rules

import (
	"strings"
	"unicode/utf8"

	"github.com/seenit-kb/seenit/index/lex"
)

// addLiteral returns the index of a gate's literal. Literals that differ only in case share one.
func (s *Set) addLiteral(text string) int {
	text = strings.Map(fold, text)
	index, ok := s.literalIndex[text]
	if !ok {
		index = len(s.literals)
		s.literalIndex[text], s.literals, s.gatedBy = index, append(s.literals, text), append(s.gatedBy, nil)
	}
	return index
}

// findLiterals records the literals in the current line, and makes candidates of the regexps that they gate.
func (p *pass) findLiterals() {
	if p.scanner == nil {
		return
	}
	line, checked := foldBeyondASCII(p.line), 0
	for at := p.scanner.Next(line, 0); at < len(line); at = p.scanner.Next(line, at+1) {
		for index := range p.scanner.At(line, at) {
			if p.literalLine[index] != p.number {
				p.literalLine[index] = p.number
				p.addCandidates(p.gatedBy[index])
			}
		}
		if at > checked+contextCheckBytes {
			checked = at
			if p.ctx.Err() != nil {
				return
			}
		}
	}
}

// foldBeyondASCII folds the case of a line if the scanner, which knows only ASCII's cases, cannot.
func foldBeyondASCII(line string) string {
	if lex.Any(line, func(c byte) bool { return c >= utf8.RuneSelf }) {
		return strings.Map(fold, line)
	}
	return line
}
