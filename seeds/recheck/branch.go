package recheck

import (
	"fmt"
	"slices"
	"strings"
)

// branch is one way in which a line can satisfy a query.
type branch struct {
	all, none []string
	// narrowed is set when a dropped clause limited the query by more than which log to read.
	narrowed bool
}

func (b branch) isEmpty() bool { return len(b.all)+len(b.none) == 0 }

const (
	maxBranches = 256
	// maxPhrases is as many as the store takes in one rule.
	maxPhrases = 40
)

// logFields only choose which logs to search, so they mean nothing for a pasted log.
var logFields = []string{"tags", "filename", "voting", "build_status"}

// translation gathers what is lost in turning a query into rules.
type translation struct {
	dropped                           []string
	filtered, lostBranch, hadOptional bool
}

func (t *translation) losses() (losses []string) {
	const maxNamed = 12
	if named := t.dropped; len(named) > 0 {
		if len(named) > maxNamed {
			named = append(named[:maxNamed:maxNamed], fmt.Sprintf("and %d more", len(named)-maxNamed))
		}
		losses = append(losses, "left out what a pasted log cannot show: "+strings.Join(named, ", "))
	}
	if t.lostBranch {
		losses = append(losses, "left out an alternative that asks for no phrase")
	}
	if t.hadOptional {
		losses = append(losses, "left out alternatives that Lucene ignores, since they stand beside a required clause without parentheses")
	}
	return losses
}

// branches returns the ways of satisfying a node, or with negated, of not satisfying it.
func (t *translation) branches(n node, negated bool) ([]branch, error) {
	if n.field != "" {
		return t.clause(n, negated)
	}
	anyRequired := slices.ContainsFunc(n.children, func(child node) bool { return child.occur == must })
	var required, optional [][]branch
	for _, child := range n.children {
		if child.occur == should && anyRequired {
			t.hadOptional = true
			continue
		}
		own, err := t.branches(child, negated != (child.occur == mustNot))
		if err != nil {
			return nil, err
		}
		if child.occur == should {
			optional = append(optional, own)
		} else {
			required = append(required, own)
		}
	}
	and, or := allOf, t.anyOf
	if negated {
		and, or = or, and
	}
	if len(optional) > 0 {
		one, err := or(optional)
		if err != nil {
			return nil, err
		}
		required = append(required, one)
	}
	return and(required)
}

func (t *translation) clause(n node, negated bool) ([]branch, error) {
	if n.field != messageField {
		text := fmt.Sprintf("%.100s", n)
		if negated {
			text = "NOT " + text
		}
		t.dropped = union(t.dropped, []string{text})
		return []branch{{narrowed: !slices.Contains(logFields, n.field)}}, nil
	}
	phrase, err := n.phrase()
	if negated {
		return []branch{{none: []string{phrase}}}, err
	}
	return []branch{{all: []string{phrase}}}, err
}

var errTooWide = fmt.Errorf("it has more than %d combinations of alternatives", maxBranches)

func allOf(parts [][]branch) ([]branch, error) {
	product := []branch{{}}
	for _, part := range parts {
		if len(product)*len(part) > maxBranches {
			return nil, errTooWide
		}
		var longer []branch
		for _, a := range product {
			for _, b := range part {
				both := branch{union(a.all, b.all), union(a.none, b.none), a.narrowed || b.narrowed}
				if len(both.all)+len(both.none) > maxPhrases {
					return nil, fmt.Errorf("it has more than %d phrases for one line", maxPhrases)
				}
				longer = append(longer, both)
			}
		}
		product = longer
	}
	return product, nil
}

// anyOf takes an alternative on other fields to be false where there is one on
// the message. Taken as true, it would make the phrases beside it count for nothing.
func (t *translation) anyOf(parts [][]branch) ([]branch, error) {
	every := slices.Concat(parts...)
	switch kept := slices.DeleteFunc(slices.Clone(every), branch.isEmpty); {
	case len(kept) == 0:
		return []branch{{narrowed: slices.ContainsFunc(every, func(b branch) bool { return b.narrowed })}}, nil
	case len(kept) > maxBranches:
		return nil, errTooWide
	default:
		t.lostBranch = t.lostBranch || len(kept) < len(every)
		return kept, nil
	}
}

func union(a, b []string) []string {
	both := slices.Clip(a)
	for _, text := range b {
		if !slices.Contains(both, text) {
			both = append(both, text)
		}
	}
	return both
}
