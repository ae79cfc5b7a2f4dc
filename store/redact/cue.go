package redact

import (
	"math"
	"slices"
)

// A rule finds the secrets that one cue announces.
type rule struct {
	// cue is a literal of at least three bytes, matched in either case.
	cue string
	// find appends the secrets around cue to found, in order. None is empty or holds a line feed.
	find func(found []span, s string, cue span) []span
}

// single makes a rule of a function that finds at most one secret.
func single(cue string, find func(s string, cue span) span) rule {
	return rule{cue, func(found []span, s string, cue span) []span {
		return appendSpan(found, find(s, cue))
	}}
}

func appendSpan(found []span, secret span) []span {
	if secret.empty() {
		return found
	}
	return append(found, secret)
}

// cues indexes every rule. Where two cues start at the same byte, the earlier rule is tried first.
var cues = newCueIndex(slices.Concat(
	blockRules, tokenRules(), headerRules, urlRules, oracleRules, netrcRules,
	manifestRules, commandRules, positionalRules(), stdinRules, callRules(), nameRules(),
))

// A trigram packs three bytes, each folded to five bits by trigramCodes.
type trigram uint16

const trigramCount = 1 << 15

// trigramCodes folds case, and lumps together the bytes that few cues hold.
var trigramCodes = func() (codes [256]uint8) {
	for i, c := range []byte("abcdefghijklmnopqrstuvwxyz-_.:/") {
		codes[c] = uint8(i + 1)
		if isLower(c) {
			codes[c-'a'+'A'] = codes[c]
		}
	}
	// These share the codes of rare letters, or "$6$" and `:\\` would read as numbers and times do.
	codes['$'], codes['\\'] = codes['q'], codes['j']
	return codes
}()

func (t trigram) push(c byte) trigram { return t<<5 | trigram(trigramCodes[c]) }

func firstTrigram(s string) trigram {
	return trigram(0).push(s[0]).push(s[1]).push(s[2]) % trigramCount
}

// A cueIndex groups rules by the first trigram of their cue, so that most bytes cost two table look-ups.
type cueIndex struct {
	// followers has a bit for the code of each byte that follows the trigram in some cue.
	followers [trigramCount]uint32
	groupOf   [trigramCount]uint16 // 0 where no cue starts so
	groups    [][]rule
}

func newCueIndex(rules []rule) *cueIndex {
	index := &cueIndex{groups: [][]rule{nil}}
	for _, r := range rules {
		t := firstTrigram(r.cue)
		if len(r.cue) > 3 {
			index.followers[t] |= 1 << trigramCodes[r.cue[3]]
		} else {
			index.followers[t] = math.MaxUint32
		}
		if index.groupOf[t] == 0 {
			index.groupOf[t] = uint16(len(index.groups))
			index.groups = append(index.groups, nil)
		}
		index.groups[index.groupOf[t]] = append(index.groups[index.groupOf[t]], r)
	}
	return index
}

// next returns the first position at or after from where a cue may start with a byte after its trigram, or len(s).
func (x *cueIndex) next(s string, from int) int {
	if from+3 >= len(s) {
		return len(s)
	}
	t, followers := uint(firstTrigram(s[from:])), &x.followers
	for i, c := range []byte(s[from+3:]) {
		code := uint(trigramCodes[c])
		if followers[t%trigramCount]&(1<<(code%32)) != 0 {
			return from + i
		}
		t = t<<5 | code
	}
	return len(s)
}

// appendSecrets fills the empty slice found from the first rule that fires at a position given by next.
func (x *cueIndex) appendSecrets(found []span, s string, at int) []span {
	for _, r := range x.groups[x.groupOf[firstTrigram(s[at:])]] {
		if !hasPrefixFold(s[at:], r.cue) {
			continue
		}
		if found = r.find(found, s, span{at, at + len(r.cue)}); len(found) > 0 {
			break
		}
	}
	return found
}
