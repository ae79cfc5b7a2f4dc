package outcome

import (
	"maps"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// relation is what a commit message says that it does to a bug.
type relation uint8

const (
	unrelated relation = iota
	related            // it helps, or fixes a part
	cites              // "bug 123", which is how older commits closed one
	closes
)

var (
	relatedWords = []string{"relate", "partial", "part of", "partly", "see ", "toward", "workaround", "work around", "introduced", "caused"}
	closingWords = []string{"clos", "fix", "resolv"}
	bugWords     = []string{"bug", "lp", "issue", "bz"}
)

// citedBugs returns the bug numbers in a commit message, each with what the
// words before it say.
func citedBugs(message string) map[string]relation {
	const lookBack = 40
	bugs := map[string]relation{}
	for i := 0; i < len(message); i++ {
		number := leading(message[i:], lex.IsDigit)
		if number == "" {
			continue
		}
		before := lower(message[max(0, i-lookBack):i])
		i += len(number)
		if i < len(message) && lex.IsAlnum(message[i]) {
			continue
		}
		// Trailers come last, and outweigh what the text says in passing.
		r, old := relationIn(before), bugs[number]
		if r != unrelated && (old == unrelated || old == cites || strings.Contains(lex.AfterLast(before, "\n"), "-bug")) {
			bugs[number] = r
		}
	}
	return bugs
}

// relationIn reads the words before a number. The last verb decides, since
// several trailers can share a line.
func relationIn(before string) relation {
	line := lex.AfterLast(before, "\n")
	if strings.TrimSpace(line) == "" {
		line = before
	}
	if !lex.ContainsAny(line, bugWords...) && !strings.HasSuffix(line, "#") && !lex.ContainsAny(line[max(0, len(line)-8):], closingWords...) {
		return unrelated
	}
	lastRelated, lastClosing := lastIndexOfAny(line, relatedWords), lastIndexOfAny(line, closingWords)
	const adverb = len("partially, ")
	switch {
	case lastRelated >= 0 && lastClosing-lastRelated <= adverb:
		return related
	case lastClosing >= 0:
		return closes
	}
	return cites
}

func lastIndexOfAny(text string, words []string) int {
	last := -1
	for _, word := range words {
		last = max(last, strings.LastIndex(text, word))
	}
	return last
}

// relationOf returns what a merge does to this bug. If the bug's number is unknown, it could be any
// that every merge cites (or any at all, if common is empty), and the weakest of their relations is
// returned.
func (t *thread) relationOf(m merge, common map[string]relation) relation {
	if r, ok := m.bugs[t.id]; ok {
		return r
	}
	announced, wasAnnounced := t.announced[m.review.name]
	if announced == related {
		return related
	}
	if len(m.bugs) == 0 { // the tracker cut the message short
		return cites
	}
	if isNumber(t.id) {
		return unrelated
	}
	weakest, strongest := closes, unrelated
	for number, r := range m.bugs {
		if _, ok := common[number]; ok || len(common) == 0 {
			weakest, strongest = min(weakest, r), max(strongest, r)
		}
	}
	if wasAnnounced && strongest == closes {
		return closes
	}
	return weakest
}

// commonBugs returns the bugs that every merge cites, of those that cite any.
func commonBugs(merges []merge) map[string]relation {
	var common map[string]relation
	for _, m := range merges {
		if len(m.bugs) == 0 {
			continue
		}
		if common == nil {
			common = maps.Clone(m.bugs)
		}
		maps.DeleteFunc(common, func(number string, _ relation) bool { return m.bugs[number] == unrelated })
	}
	return common
}
