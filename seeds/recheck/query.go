package recheck

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// node is a clause, which has a field, or a group of nodes.
type node struct {
	// field is messageField where the query names none.
	field string
	// value is as it was written, with its quotes and escapes.
	value    string
	children []node
	occur    occur
}

// occur is what a group asks of a child.
type occur int

const (
	should occur = iota
	must
	mustNot
)

const (
	messageField = "message"
	maxDepth     = 20
)

var (
	conjunction = regexp.MustCompile(`^\s*(?:(AND|OR)(?:\s|$)|(&&|\|\|))`)
	modifier    = regexp.MustCompile(`^\s*(?:(NOT)(?:\s|$)|([-+!]))`)
	fieldName   = regexp.MustCompile(`^\s*([\w@][\w.@-]*)\s*:`)
	// A value is a phrase, a range, a regexp or a bare term.
	value = regexp.MustCompile(`(?s)^\s*("(?:\\.|[^"\\])*"(?:~[\d.]*)?|[\[{][^\]}]*[\]}]|/(?:\\.|[^/\\])*/|(?:\\.|[^\s()"\\^])+)`)
	// A boost only orders the results.
	boost      = regexp.MustCompile(`^(\^[\d.]+)`)
	groupStart = regexp.MustCompile(`^\s*(\()`)
	groupEnd   = regexp.MustCompile(`^\s*(\))`)
	// tight is an operator that no space parts from what follows.
	tight = regexp.MustCompile(`^\s*(?:AND|OR|NOT)["(]`)
)

type parser struct{ rest string }

// parse reads a query as Lucene's classic parser does. That knows no precedence:
// AND makes both of its neighbours required, and the others in the group stay optional.
func parse(query string) (node, error) {
	p := parser{query}
	root, err := p.group(messageField, 0)
	if err == nil && strings.TrimSpace(p.rest) != "" {
		err = errors.New("it closes a parenthesis that is not open")
	}
	return root, err
}

// take consumes a token, and returns what its pattern captured, or "" if it is not next.
func (p *parser) take(token *regexp.Regexp) string {
	if at := tight.FindStringIndex(p.rest); at != nil {
		p.rest = p.rest[:at[1]-1] + " " + p.rest[at[1]-1:]
	}
	found := token.FindStringSubmatch(p.rest)
	if found == nil {
		return ""
	}
	p.rest = p.rest[len(found[0]):]
	return strings.Join(found[1:], "")
}

func (p *parser) group(field string, depth int) (group node, err error) {
	if depth > maxDepth {
		return group, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	for len(group.children) == 0 || (strings.TrimSpace(p.rest) != "" && !groupEnd.MatchString(p.rest)) {
		occur := should
		if last := len(group.children) - 1; last >= 0 {
			if word := p.take(conjunction); word == "AND" || word == "&&" {
				occur, group.children[last].occur = must, max(must, group.children[last].occur)
			}
		}
		switch p.take(modifier) {
		case "+":
			occur = must
		case "NOT", "-", "!":
			occur = mustNot
		}
		child, err := p.clause(field, depth)
		if err != nil {
			return group, err
		}
		child.occur = occur
		group.children = append(group.children, child)
	}
	return group, nil
}

func (p *parser) clause(field string, depth int) (n node, err error) {
	if name := p.take(fieldName); name != "" {
		field = name
	}
	if p.take(groupStart) != "" {
		n, err = p.group(field, depth+1)
		if err == nil && p.take(groupEnd) == "" {
			err = errors.New("a parenthesis is not closed")
		}
	} else {
		n.field = field
		n.value, err = p.value()
	}
	p.take(boost)
	return n, err
}

func (p *parser) value() (string, error) {
	at := strings.TrimSpace(p.rest)
	switch text := p.take(value); text {
	case "", "AND", "OR", "NOT", "&&", "||":
	default:
		return text, nil
	}
	switch {
	case at == "":
		return "", errors.New("it ends where a value should be")
	case at[0] == '"':
		return "", fmt.Errorf("the quote at %.40q is not closed", at)
	}
	return "", fmt.Errorf("a value is missing before %.40q", at)
}

var (
	escape = regexp.MustCompile(`(?s)\\(.)`)
	// literal is a value with no wildcard, fuzziness, range or regexp.
	literal = regexp.MustCompile(`(?s)^(?:"(.*)"|((?:\\.|[^*?~\[{/<>\\])(?:\\.|[^*?~\\])*))$`)
)

// phrase returns the text that a clause looks for.
func (n node) phrase() (string, error) {
	found := literal.FindStringSubmatch(n.value)
	if found == nil {
		return "", fmt.Errorf("%.80s is a wildcard, fuzzy, range or regexp search: write it as quoted phrases", n)
	}
	return strings.Join(strings.Fields(escape.ReplaceAllString(found[1]+found[2], "$1")), " "), nil
}

func (n node) String() string { return n.field + ":" + n.value }
