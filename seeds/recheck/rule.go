package recheck

import (
	"errors"
	"slices"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// minSpecificWords is how many specific words a query's phrases need for a firm rule, if the query
// was also limited to a job or project. That limit shows that its author found the phrases too general.
const minSpecificWords = 8

// rules returns at least one rule, without ID or remark. A line satisfies one of them if it satisfies the query.
func (t *translation) rules(query node) ([]store.Rule, error) {
	branches, err := t.branches(query, false)
	if err != nil {
		return nil, err
	}
	var rules []store.Rule
	for _, b := range branches {
		if len(b.all) == 0 {
			t.lostBranch = true
			continue
		}
		r := store.Rule{All: patterns(b.all), None: patterns(b.none), SameLine: true}
		r.Tentative = len(r.Warnings()) > 0 || ((b.narrowed || t.filtered) && r.Specificity() < minSpecificWords)
		if !slices.ContainsFunc(rules, func(other store.Rule) bool { return covers(other, r) }) {
			rules = append(slices.DeleteFunc(rules, func(other store.Rule) bool { return covers(r, other) }), r)
		}
	}
	if len(rules) == 0 {
		return nil, errors.New("no phrase must appear in the message, so as a rule it would match nearly every log")
	}
	return merged(rules), nil
}

func patterns(phrases []string) []store.Pattern {
	return lists.Map(phrases, func(phrase string) store.Pattern { return store.Pattern{Text: phrase} })
}

// covers reports whether a hits wherever b does, and as firmly.
func covers(a, b store.Rule) bool {
	return (b.Tentative || !a.Tentative) && len(without(a.All, b.All)) == 0 && len(without(a.None, b.None)) == 0
}

func without(list, others []store.Pattern) []store.Pattern {
	return slices.DeleteFunc(slices.Clone(list), func(p store.Pattern) bool { return slices.Contains(others, p) })
}

// merged joins the rules that differ in one phrase, which becomes a choice in Any.
func merged(rules []store.Rule) (fewer []store.Rule) {
	for len(rules) > 0 {
		best, rest := rules[0], rules[1:]
		for i := range rules[0].All {
			if joined, left := joinAt(rules, i); len(left) < len(rest) {
				best, rest = joined, left
			}
		}
		fewer, rules = append(fewer, best), rest
	}
	return fewer
}

// joinAt joins the first rule with those that differ from it only in its phrase at an index.
func joinAt(rules []store.Rule, index int) (joined store.Rule, left []store.Rule) {
	joined = rules[0]
	joined.All = slices.Delete(slices.Clone(joined.All), index, index+1)
	for _, r := range rules {
		alike := r.Tentative == joined.Tentative && len(r.All) == len(joined.All)+1 && slices.Equal(r.None, joined.None)
		if alike && len(joined.All)+len(joined.Any)+len(joined.None) < maxPhrases {
			if own := without(r.All, joined.All); len(own) == 1 {
				joined.Any = append(joined.Any, own[0])
				continue
			}
		}
		left = append(left, r)
	}
	return joined, left
}
