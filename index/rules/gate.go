package rules

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/seenit-kb/seenit/store/literal"
)

// alternatives is a list of literals, one of which must occur.
type alternatives []string

const (
	// The lengths are in characters. A longer literal would hardly filter better.
	minLiteral, maxLiteral = literal.MinLength, 24
	maxMatches             = 16
	maxChoices             = 4
)

// gateOf returns the gate of a regexp: lists of literals such that every matching line has one literal
// of each list, ignoring case. The most selective list comes first. The gate is empty if the regexp
// has no literal that is long enough.
func gateOf(expression string) []alternatives {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	gate := mostSelective(required(tree, alternatives{""}))
	gate = gate[:min(len(gate), maxChoices)]
	for _, c := range gate {
		for i, text := range c {
			// The end is kept, since messages start alike more often than they end alike.
			runes := []rune(text)
			c[i] = string(runes[max(0, len(runes)-maxLiteral):])
		}
	}
	return gate
}

func mostSelective(choices []alternatives) []alternatives {
	choices = slices.DeleteFunc(choices, func(c alternatives) bool { return c.shortest() < minLiteral })
	slices.SortStableFunc(choices, func(a, b alternatives) int { return b.shortest() - a.shortest() })
	return choices
}

func (c alternatives) shortest() int {
	least := maxLiteral
	for _, text := range c {
		least = min(least, utf8.RuneCountInString(text))
	}
	return least
}

// required returns the lists of literals that a match must have, given that one of before comes right
// before it. before rejoins the literals that the parser splits, as when it turns abc.|abd. into
// ab(?:c.|d.).
func required(re *syntax.Regexp, before alternatives) []alternatives {
	if whole := concatenations(before, allMatches(re)); whole != nil {
		return []alternatives{whole}
	}
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return required(re.Sub[0], before)
	case syntax.OpRepeat:
		if re.Min > 0 {
			return required(re.Sub[0], before)
		}
	case syntax.OpConcat:
		return requiredInTurn(re.Sub, before)
	case syntax.OpAlternate:
		var either alternatives
		for _, sub := range re.Sub {
			best := mostSelective(required(sub, before))
			if len(best) == 0 {
				return nil
			}
			either = append(either, best[0]...)
		}
		return []alternatives{either}
	}
	return []alternatives{slices.Clone(before)}
}

func requiredInTurn(parts []*syntax.Regexp, run alternatives) (choices []alternatives) {
	for _, part := range parts {
		own := allMatches(part)
		if longer := concatenations(run, own); longer != nil {
			run = longer
			continue
		}
		choices = append(choices, slices.Clone(run))
		if own == nil {
			choices, own = append(choices, required(part, run)...), alternatives{""}
		}
		run = own
	}
	return append(choices, run)
}

// allMatches returns all the texts that a regexp matches, or nil if they are many.
func allMatches(re *syntax.Regexp) (texts alternatives) {
	switch re.Op {
	case syntax.OpLiteral:
		return alternatives{string(re.Rune)}
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return alternatives{""}
	case syntax.OpCapture:
		return allMatches(re.Sub[0])
	case syntax.OpCharClass:
		return members(re.Rune)
	case syntax.OpConcat:
		texts = alternatives{""}
		for _, sub := range re.Sub {
			texts = concatenations(texts, allMatches(sub))
		}
	case syntax.OpQuest:
		texts = alternatives{""}
		fallthrough
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			own := allMatches(sub)
			texts = append(texts, own...)
			if own == nil || len(texts) > maxMatches {
				return nil
			}
		}
	}
	return texts
}

// members lists the characters of a class such as [sd], or returns nil for one as wide as \s.
func members(ranges []rune) (texts alternatives) {
	const maxMembers = 4
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			texts = append(texts, string(r))
			if len(texts) > maxMembers {
				return nil
			}
		}
	}
	return texts
}

// concatenations returns each head followed by each tail, or nil if either is nil or that makes too many.
func concatenations(heads, tails alternatives) (texts alternatives) {
	if len(heads)*len(tails) > maxMatches {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			texts = append(texts, head+tail)
		}
	}
	return texts
}
