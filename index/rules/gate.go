package rules

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"

	"github.com/seenit-kb/seenit/store/literal"
)

// choice is a list of literals, one of which must occur.
type choice []string

const (
	// The lengths are in characters. More of a literal would filter little better.
	minLiteral, maxLiteral = literal.MinLength, 24
	maxSpellings           = 16
	maxChoices             = 4
)

// gateOf returns choices that every line matching a regexp satisfies, if case is
// ignored. The most selective comes first. There are none if it has no long enough literal.
func gateOf(expression string) []choice {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	gate := selective(required(tree, choice{""}))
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

func selective(choices []choice) []choice {
	choices = slices.DeleteFunc(choices, func(c choice) bool { return c.shortest() < minLiteral })
	slices.SortStableFunc(choices, func(a, b choice) int { return b.shortest() - a.shortest() })
	return choices
}

func (c choice) shortest() int {
	least := maxLiteral
	for _, text := range c {
		least = min(least, utf8.RuneCountInString(text))
	}
	return least
}

// required returns the choices that a match satisfies, given that one of before
// stands right in front of it. That mends the literals which the parser cuts up,
// as it does in turning abc.|abd. into ab(?:c.|d.).
func required(re *syntax.Regexp, before choice) []choice {
	if whole := joined(before, spellings(re)); whole != nil {
		return []choice{whole}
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
		var either choice
		for _, sub := range re.Sub {
			best := selective(required(sub, before))
			if len(best) == 0 {
				return nil
			}
			either = append(either, best[0]...)
		}
		return []choice{either}
	}
	return []choice{slices.Clone(before)}
}

func requiredInTurn(parts []*syntax.Regexp, run choice) (choices []choice) {
	for _, part := range parts {
		own := spellings(part)
		if longer := joined(run, own); longer != nil {
			run = longer
			continue
		}
		choices = append(choices, slices.Clone(run))
		if own == nil {
			choices, own = append(choices, required(part, run)...), choice{""}
		}
		run = own
	}
	return append(choices, run)
}

// spellings returns all the texts that a regexp matches, or nil if they are many.
func spellings(re *syntax.Regexp) (texts choice) {
	switch re.Op {
	case syntax.OpLiteral:
		return choice{string(re.Rune)}
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return choice{""}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpCharClass:
		return members(re.Rune)
	case syntax.OpConcat:
		texts = choice{""}
		for _, sub := range re.Sub {
			texts = joined(texts, spellings(sub))
		}
	case syntax.OpQuest:
		texts = choice{""}
		fallthrough
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			own := spellings(sub)
			if texts = append(texts, own...); own == nil || len(texts) > maxSpellings {
				return nil
			}
		}
	}
	return texts
}

// members spells out a class such as [sd], but not one as wide as \s.
func members(ranges []rune) (texts choice) {
	const maxMembers = 4
	for bounds := range slices.Chunk(ranges, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if texts = append(texts, string(r)); len(texts) > maxMembers {
				return nil
			}
		}
	}
	return texts
}

// joined returns each head followed by each tail, or nil if either is nil or that makes too many.
func joined(heads, tails choice) (texts choice) {
	if len(heads)*len(tails) > maxSpellings {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			texts = append(texts, head+tail)
		}
	}
	return texts
}
