// Package rules finds which of the rules that people wrote a log satisfies, in
// one pass for all of them. It also checks a rule, and proposes one. It does no I/O.
package rules

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/literal"
)

// Set is a list of rules that is ready to match. It is safe for concurrent use.
type Set struct {
	rules []rule
	// patterns holds each distinct pattern once. Everything else names one by its index.
	patterns []pattern
	phrases  phraseTrie
	// literals are those of the regexps' gates, with their case folded. scanner finds them, and is nil if there are none.
	literals     []string
	literalIndex map[string]int
	scanner      *literal.Set
	// gatedBy lists, for each literal, the regexps that become candidates on a line that has it.
	gatedBy [][]int
	// everyLine lists the same-line rules that no pattern triggers, which are tried on every line.
	everyLine []int
}

type rule struct {
	all, anyOf, none []int
	sameLine         bool
}

type pattern struct {
	length int
	// expression is nil for a phrase. It compiles on first use, since most never pass their gate.
	expression func() (*regexp.Regexp, error)
	// gate holds lists of literals. A line that the expression matches has one of each list.
	gate [][]int
	// triggers lists the same-line rules to try on a line that may have the pattern.
	triggers []int
	// wholeLog is set when a rule asks whether any line has it.
	wholeLog bool
}

// ungated reports whether only running the pattern on every line can find it.
func (p *pattern) ungated() bool { return p.expression != nil && len(p.gate) == 0 }

// Compile prepares rules that passed the store's validation.
func Compile(rules []store.Rule) *Set {
	s := &Set{literalIndex: map[string]int{}}
	known := map[store.Pattern]int{}
	intern := func(patterns []store.Pattern) (ids []int) {
		for _, p := range patterns {
			if _, ok := known[p]; !ok {
				known[p] = s.addPattern(p)
			}
			ids = append(ids, known[p])
		}
		return ids
	}
	for _, r := range rules {
		s.addRule(rule{all: intern(r.All), anyOf: intern(r.Any), none: intern(r.None), sameLine: r.SameLine})
	}
	if len(s.literals) > 0 {
		s.scanner = literal.NewSet(s.literals)
	}
	return s
}

func (s *Set) addPattern(source store.Pattern) int {
	id, p := len(s.patterns), pattern{length: len(source.Text)}
	if source.Regexp {
		p.expression = sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(source.Text) })
		p.gate = s.addGate(id, gateOf(source.Text))
	} else {
		s.phrases.add(source.Text, id)
	}
	s.patterns = append(s.patterns, p)
	return id
}

func (s *Set) addGate(id int, choices []alternatives) [][]int {
	gate := make([][]int, len(choices))
	for i, literals := range choices {
		for _, text := range literals {
			index := s.addLiteral(text)
			gate[i] = append(gate[i], index)
			if i == 0 {
				s.gatedBy[index] = append(s.gatedBy[index], id)
			}
		}
	}
	return gate
}

func (s *Set) addRule(r rule) {
	index := len(s.rules)
	// Cheap and rare patterns are tested first, so that the others seldom are.
	slices.SortStableFunc(r.all, func(a, b int) int { return cmp.Or(s.cost(a)-s.cost(b), s.longerFirst(a, b)) })
	s.rules = append(s.rules, r)
	if !r.sameLine {
		for _, id := range slices.Concat(r.all, r.anyOf, r.none) {
			s.patterns[id].wholeLog = true
		}
		return
	}
	ids := s.triggersOf(r)
	for _, id := range ids {
		s.patterns[id].triggers = append(s.patterns[id].triggers, index)
	}
	if len(ids) == 0 {
		s.everyLine = append(s.everyLine, index)
	}
}

// triggersOf returns phrases or gated regexps, one of which is on every line that satisfies the rule.
// It returns none if there is no such list.
func (s *Set) triggersOf(r rule) []int {
	ungated := func(id int) bool { return s.patterns[id].ungated() }
	if gated := slices.DeleteFunc(slices.Clone(r.all), ungated); len(gated) > 0 {
		return []int{slices.MinFunc(gated, s.longerFirst)}
	}
	if slices.ContainsFunc(r.anyOf, ungated) {
		return nil
	}
	return r.anyOf
}

func (s *Set) cost(id int) int {
	switch p := &s.patterns[id]; {
	case p.expression == nil:
		return 0
	case !p.ungated():
		return 1
	}
	return 2
}

func (s *Set) longerFirst(a, b int) int { return s.patterns[b].length - s.patterns[a].length }

// satisfied applies the rule to a line or a log, given which patterns that has.
func (r *rule) satisfied(has func(id int) bool) bool {
	lacks := func(id int) bool { return !has(id) }
	return !slices.ContainsFunc(r.all, lacks) && (len(r.anyOf) == 0 || slices.ContainsFunc(r.anyOf, has)) && !slices.ContainsFunc(r.none, has)
}
