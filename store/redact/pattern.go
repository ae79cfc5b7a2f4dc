package redact

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	re2 "regexp/syntax"
	"slices"
	"strings"
)

// A Pattern is an operator's description of a secret, in a form that is safe to store. Exactly one field is set.
type Pattern struct {
	// Expression is in RE2 syntax. What its groups capture is hidden, or else the whole match.
	Expression string
	// Fingerprint recognises one exact text without holding it.
	Fingerprint string
}

// NewPattern checks an RE2 expression. One that stands for a single text is the
// secret itself, so only its fingerprint is kept. Errors do not quote the expression.
func NewPattern(expression string) (Pattern, error) {
	const maxLength = 4096
	if len(expression) > maxLength {
		return Pattern{}, fmt.Errorf("it is longer than %d bytes", maxLength)
	}
	tree, err := re2.Parse(expression, re2.Perl)
	if fault, ok := errors.AsType[*re2.Error](err); ok {
		return Pattern{}, fmt.Errorf(`%s (put an exact text between \Q and \E)`, fault.Code)
	}
	compiled, err := regexp.Compile(expression)
	switch {
	case err != nil:
		return Pattern{}, err
	case canBeEmpty(tree):
		return Pattern{}, errors.New("it matches the empty string")
	case compiled.MatchString(Mark):
		return Pattern{}, errors.New("it matches " + Mark + ", which stands where a secret was")
	case hasLineFeed(tree):
		return Pattern{}, errors.New("it holds a line break, and patterns match within a line")
	}
	for tree.Op == re2.OpCapture {
		tree = tree.Sub[0]
	}
	if tree.Op == re2.OpLiteral && tree.Flags&re2.FoldCase == 0 {
		return Pattern{Fingerprint: newFingerprint(string(tree.Rune)).String()}, nil
	}
	return Pattern{Expression: expression}, nil
}

// canBeEmpty reports whether a regexp can match the empty string, assuming that every anchor and boundary holds.
func canBeEmpty(tree *re2.Regexp) bool {
	switch tree.Op {
	case re2.OpLiteral, re2.OpCharClass, re2.OpAnyChar, re2.OpAnyCharNotNL, re2.OpNoMatch:
		return false
	case re2.OpConcat, re2.OpCapture, re2.OpPlus:
		return !slices.ContainsFunc(tree.Sub, func(sub *re2.Regexp) bool { return !canBeEmpty(sub) })
	case re2.OpAlternate:
		return slices.ContainsFunc(tree.Sub, canBeEmpty)
	case re2.OpRepeat:
		return tree.Min == 0 || canBeEmpty(tree.Sub[0])
	}
	return true
}

func hasLineFeed(tree *re2.Regexp) bool {
	return tree.Op == re2.OpLiteral && slices.Contains(tree.Rune, '\n') || slices.ContainsFunc(tree.Sub, hasLineFeed)
}

// A finder appends the secrets of one pattern in a line.
type finder func(found []span, line string) []span

func (p Pattern) compile() (finder, error) {
	if p.Fingerprint != "" {
		f, err := parseFingerprint(p.Fingerprint)
		return f.find, err
	}
	expression, err := regexp.Compile(p.Expression)
	if err != nil {
		return nil, err
	}
	prefix, _ := expression.LiteralPrefix()
	return func(found []span, line string) []span {
		if !strings.Contains(line, prefix) {
			return found
		}
		for _, match := range expression.FindAllStringSubmatchIndex(line, -1) {
			if groups := match[2:]; slices.ContainsFunc(groups, func(at int) bool { return at >= 0 }) {
				match = groups
			}
			for ; len(match) > 0; match = match[2:] {
				found = appendSpan(found, span{match[0], match[1]})
			}
		}
		return found
	}, nil
}

// A fingerprint finds one exact text without storing it. A rolling hash picks the places to try,
// and only 16 bits of it are kept, so that the text cannot be recovered.
type fingerprint struct {
	length    int
	rolled    uint16
	salt, sum []byte
}

const (
	rollingBase       = 0x9e3779b1
	fingerprintFormat = "%d %d %x %x"
)

func newFingerprint(text string) fingerprint {
	f := fingerprint{length: len(text), salt: []byte(rand.Text())}
	var hash uint32
	for i := range len(text) {
		hash = (hash + uint32(text[i])) * rollingBase
	}
	f.rolled, f.sum = uint16(hash>>16), f.digest(text)
	return f
}

func (f fingerprint) String() string {
	return fmt.Sprintf(fingerprintFormat, f.length, f.rolled, f.salt, f.sum)
}

func parseFingerprint(stored string) (f fingerprint, err error) {
	if _, err := fmt.Sscanf(stored, fingerprintFormat, &f.length, &f.rolled, &f.salt, &f.sum); err != nil || f.length < 1 {
		return f, fmt.Errorf("the fingerprint %q is damaged", stored)
	}
	return f, nil
}

func (f fingerprint) digest(text string) []byte {
	sum := sha256.Sum256([]byte(string(f.salt) + text))
	return sum[:]
}

func (f fingerprint) find(found []span, line string) []span {
	if len(line) < f.length {
		return found
	}
	// leaving is the weight of the byte that drops out of the window.
	hash, leaving := uint32(0), uint32(1)
	for i := range len(line) {
		if i < f.length {
			leaving *= rollingBase
		} else {
			hash -= leaving * uint32(line[i-f.length])
		}
		hash = (hash + uint32(line[i])) * rollingBase
		if window := (span{i + 1 - f.length, i + 1}); uint16(hash>>16) == f.rolled && window.start >= 0 && bytes.Equal(f.digest(window.in(line)), f.sum) {
			found = append(found, window)
		}
	}
	return found
}
