package rank

import (
	"strings"

	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/index/terms"
)

// Use says where a report has a term, and how often.
type Use uint8

const (
	inTitle Use = 1 << (7 - iota)
	inDescription
	inFailure
	maxCount Use = 1<<5 - 1
)

func (u Use) count() int { return int(u & maxCount) }

// Emphasis returns the weight of a term with this use when candidates are fetched.
func (u Use) Emphasis() int {
	switch {
	case u&inTitle != 0:
		return 6
	case u&inFailure != 0:
		return 3
	case u&inDescription != 0:
		return 2
	}
	return 1
}

// Word is a term of a report.
type Word struct {
	Term string
	Use  Use
}

// Gatherer gathers the terms of one report after another. Its zero value is
// ready, and it is not safe for concurrent use.
type Gatherer struct {
	splitter terms.Splitter
	// uses is indexed by term, and is all zero between reports. seen lists the terms that are not.
	uses []Use
	seen []terms.ID
}

// Vocabulary returns the terms of a report: its title, its texts with the description first, and
// the failures in them. words is bounded, so that a huge log does not swell the profile. rest
// has the other terms, which are indexed only for search.
func (g *Gatherer) Vocabulary(title string, texts []string, failures []signature.Failure) (words []Word, rest []string) {
	const maxText, enoughTerms = 256 << 10, 20_000
	defer g.clear()
	g.count(title, inTitle|inDescription)
	var unread []string
	for i, text := range texts {
		start := text[:min(len(text), maxText)]
		switch {
		case i == 0:
			g.count(start, inDescription)
		case len(g.seen) < enoughTerms:
			g.count(start, 0)
		default:
			start = ""
		}
		if len(start) < len(text) {
			unread = append(unread, text[strings.LastIndexByte(start, '\n')+1:])
		}
	}
	for i := range failures {
		for id := range g.splitter.Terms(keptText(&failures[i])) {
			g.flag(id)
		}
		for _, frame := range failures[i].Frames {
			g.flag(g.splitter.ID(terms.Frame(frame.Name)))
		}
	}
	words = make([]Word, len(g.seen))
	for i, id := range g.seen {
		words[i] = Word{g.splitter.Text(id), g.uses[id]}
	}
	for _, text := range unread {
		g.count(text, 0)
	}
	for _, id := range g.seen[len(words):] {
		rest = append(rest, g.splitter.Text(id))
	}
	return words, rest
}

func (g *Gatherer) count(text string, where Use) {
	for id := range g.splitter.Terms(text) {
		use := g.use(id)
		*use |= where
		if *use&maxCount < maxCount {
			*use++
		}
	}
}

// flag marks a term as part of a failure. The term was already counted with the text, unless
// cleaning the text produced it.
func (g *Gatherer) flag(id terms.ID) {
	use := g.use(id)
	*use = max(*use, 1) | inFailure
}

func (g *Gatherer) use(id terms.ID) *Use {
	for int(id) >= len(g.uses) {
		g.uses = append(g.uses, 0)
	}
	if g.uses[id] == 0 {
		g.seen = append(g.seen, id)
	}
	return &g.uses[id]
}

func (g *Gatherer) clear() {
	for _, id := range g.seen {
		g.uses[id] = 0
	}
	g.seen = g.seen[:0]
	g.splitter.Trim()
}
