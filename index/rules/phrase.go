package rules

import (
	"slices"

	"github.com/seenit-kb/seenit/index/logtext"
)

// phraseTrie holds phrases word by word. Node 0 is its root.
type phraseTrie struct {
	// slots is a hash table of the edges, at most half full. A map would hash the
	// words' hashes again, which doubles the time spent here.
	slots []slot
	// filter has a bit set for each edge, so that most words cost no look-up.
	filter []uint64
	// ends lists the patterns that end at each node.
	ends [][]int
}

type edge struct {
	from int
	word uint64
}

type slot struct {
	edge
	to int
}

func (e edge) hash() uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return (e.word + uint64(e.from)) * goldenRatio >> 32
}

const filterSize = 1 << 18

func (t *phraseTrie) add(phrase string, id int) {
	if t.ends == nil {
		t.slots, t.filter, t.ends = make([]slot, 16), make([]uint64, filterSize/64), [][]int{nil}
	}
	node := 0
	for _, w := range words(logtext.Visible(phrase)) {
		t.grow()
		e := edge{node, w.hash}
		s := t.slotOf(e)
		if s.to == 0 {
			*s, t.ends = slot{e, len(t.ends)}, append(t.ends, nil)
			t.filter[e.hash()%filterSize/64] |= 1 << (e.hash() % 64)
		}
		node = s.to
	}
	t.ends[node] = append(t.ends[node], id)
}

func (t *phraseTrie) grow() {
	if old := t.slots; 2*len(t.ends) > len(old) {
		t.slots = make([]slot, 2*len(old))
		for _, s := range old {
			if s.to != 0 {
				*t.slotOf(s.edge) = s
			}
		}
	}
}

// slotOf returns an edge's slot, or the empty one that it would take.
func (t *phraseTrie) slotOf(e edge) *slot {
	for i := e.hash(); ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.to == 0 || s.edge == e {
			return s
		}
	}
}

func (t *phraseTrie) mayHave(e edge) bool {
	return t.filter[e.hash()%filterSize/64]&(1<<(e.hash()%64)) != 0
}

// findPhrases adds the phrases in the current line to the candidates.
func (p *pass) findPhrases() {
	if p.phrases.ends == nil {
		return
	}
	p.open = p.open[:0]
	line, checked := p.line, 0
	for w := nextWord(line, 0); w.start < w.end; w = nextWord(line, w.end) {
		escape := w.start > 0 && line[w.start-1] == '\\' && (line[w.start] == 'n' || line[w.start] == 't' || line[w.start] == 'r')
		if !escape && len(p.open) == 0 && !p.phrases.mayHave(edge{0, w.hash}) {
			continue
		}
		p.spare = p.spare[:0]
		p.advance(w)
		if escape {
			p.advancePastEscape(w)
		}
		p.open, p.spare = p.spare, p.open
		if w.end > checked+contextCheckBytes {
			checked = w.end
			if p.ctx.Err() != nil {
				return
			}
		}
	}
}

// advancePastEscape reads a word again without its first letter. The \n in a JSON string looks like
// the one in C:\new, so a phrase may match either reading.
func (p *pass) advancePastEscape(w word) {
	if w.end == w.start+1 {
		p.spare = append(p.spare, p.open...)
	} else {
		p.advance(nextWord(p.line, w.start+1))
	}
	slices.Sort(p.spare)
	p.spare = slices.Compact(p.spare)
}

// advance adds to spare the phrases that a word starts or continues.
func (p *pass) advance(w word) {
	p.follow(edge{0, w.hash})
	for _, node := range p.open {
		p.follow(edge{node, w.hash})
	}
}

func (p *pass) follow(e edge) {
	if !p.phrases.mayHave(e) {
		return
	}
	if node := p.phrases.slotOf(e).to; node != 0 {
		p.spare = append(p.spare, node)
		p.addCandidates(p.phrases.ends[node])
	}
}
