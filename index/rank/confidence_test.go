package rank

import "testing"

func TestShareIsAtMostOneWhenAdviceHasADuplicate(t *testing.T) {
	t.Parallel()
	pairs := []Pair{{Issue: 0, General: true, Same: true, score: 9}, {Issue: 0, score: 1}, {Issue: 2, score: 1}}
	setShares(pairs)
	if pairs[0].share != pairs[1].share || pairs[1].share >= 1 || pairs[1].shareOfSame >= 1 || pairs[2].share != 0.5 {
		t.Errorf("the shares are %v, %v and %v", pairs[0].share, pairs[1].share, pairs[2].share)
	}
}
