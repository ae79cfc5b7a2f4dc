package extract

import (
	"cmp"
	"slices"
)

// maxPerDetail bounds the distinct failures remembered at each level of detail, so
// that a flood of errors cannot crowd out the crash that follows.
const maxPerDetail = 200

// tally counts the occurrences of each signature in one text.
type tally struct {
	bySignature map[string]*entry
	// byDetail has the entries in the order of the text. Of a flood, it keeps the start and the end.
	byDetail [detailCount][]*entry
	// dropped counts the entries that a flood pushed out.
	dropped int
}

func (t *tally) add(e *entry) {
	if first, ok := t.bySignature[e.Signature]; ok {
		first.absorb(e)
		return
	}
	if t.bySignature == nil {
		t.bySignature = map[string]*entry{}
	}
	t.bySignature[e.Signature] = e
	peers := &t.byDetail[e.detail()]
	if len(*peers) == maxPerDetail {
		const middle = maxPerDetail / 2
		delete(t.bySignature, (*peers)[middle].Signature)
		*peers = slices.Delete(*peers, middle, middle+1)
		t.dropped++
	}
	*peers = append(*peers, e)
}

// entries returns the entries in the order of their first occurrences.
func (t *tally) entries() []*entry {
	all := slices.Concat(t.byDetail[:]...)
	slices.SortStableFunc(all, func(a, b *entry) int { return cmp.Compare(a.occurrences[0].first, b.occurrences[0].first) })
	return all
}
