package store

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/store/lists"
)

// minSpecificity is the specificity that a rule needs to tell one failure from others.
const minSpecificity = 2

// Specificity counts the uncommon words in the least specific text that satisfies the rule. A
// long identifier or an error code counts as two.
func (r Rule) Specificity() int { return specificity(r.weakest()...) }

// Warnings explains why the rule looks too broad, judging by its patterns alone. It is empty if the rule does not.
func (r Rule) Warnings() []string {
	weakest := r.weakest()
	if specificity(weakest...) >= minSpecificity {
		says := func(text string) bool { return specificity(text) >= minSpecificity || len(wordsOf(text)) > 2 }
		if r.SameLine || slices.ContainsFunc(weakest, says) {
			return nil
		}
		return []string{"The patterns are short and may be on different lines, so a long log can have them all by chance. " +
			"Ask for them on the same line, or lengthen one."}
	}
	all := lists.Map(r.All, Pattern.fixedText)
	weak := slices.DeleteFunc(slices.Clone(r.Any), func(p Pattern) bool { return specificity(append(all, p.fixedText())...) >= minSpecificity })
	if len(weak) == len(r.Any) {
		return []string{vaguenessWarning(weakest) + " Add words that only this failure has."}
	}
	return lists.Map(weak, func(p Pattern) string {
		return fmt.Sprintf("The alternative %q is enough for a hit, and unrelated failures have it too. Lengthen or remove it.", p.Text)
	})
}

func vaguenessWarning(texts []string) string {
	words := wordsOf(strings.Join(texts, " "))
	switch said := strings.Join(words, " "); {
	case len(words) == 0:
		return "The rule can match without any fixed word."
	case specificity(texts...) == 0:
		return fmt.Sprintf("The rule needs only words that many failures have: %q.", said)
	case len(words) == 1:
		return fmt.Sprintf("The rule needs only the one short word %q.", said)
	default:
		return fmt.Sprintf("The rule needs only %q, which says little.", said)
	}
}

// weakest returns the least specific texts that satisfy the rule.
func (r Rule) weakest() []string {
	all := lists.Map(r.All, Pattern.fixedText)
	if len(r.Any) == 0 {
		return all
	}
	return append(all, slices.MinFunc(lists.Map(r.Any, Pattern.fixedText), func(a, b string) int {
		return specificity(append(all, a)...) - specificity(append(all, b)...)
	}))
}

// fixedText returns the least specific text that matches the pattern, with a space for whatever varies.
func (p Pattern) fixedText() string {
	if !p.Regexp {
		return p.Text
	}
	tree, err := syntax.Parse(p.Text, syntax.Perl)
	if err != nil {
		return ""
	}
	return expandRegexp([]string{""}, tree)[0]
}

// expandRegexp appends to each text the strings that a regexp can match, and returns the few
// least specific results, in that order.
func expandRegexp(texts []string, re *syntax.Regexp) (longer []string) {
	const maxTexts = 8
	piece := " "
	switch re.Op {
	case syntax.OpLiteral:
		piece = string(re.Rune)
	case syntax.OpEmptyMatch, syntax.OpQuest:
		return texts
	case syntax.OpRepeat:
		if re.Min > 0 {
			return expandRegexp(texts, re.Sub[0])
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			texts = expandRegexp(texts, sub)
		}
		return texts
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			longer = append(longer, expandRegexp(texts, sub)...)
		}
	}
	if longer == nil {
		longer = lists.Map(texts, func(text string) string { return text + piece })
	}
	if len(longer) > 1 {
		weights := map[string]int{}
		for _, text := range longer {
			weights[text] = specificity(text)
		}
		slices.SortStableFunc(longer, func(a, b string) int { return weights[a] - weights[b] })
	}
	return longer[:min(len(longer), maxTexts)]
}
