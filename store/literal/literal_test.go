package literal

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestSetAgreesWithPlainSearch(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	// "@" and "`", and "[" and "{", differ in the same bit as the cases do.
	pieces := []string{"a", "A", "b", "B", "@", "`", "[", "{", "错"}
	text := func(least, most int) (s string) {
		for range least + random.IntN(most-least+1) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 2000 {
		literals := make([]string, random.IntN(40))
		for i := range literals {
			literals[i] = text(MinLength, 5)
		}
		set, s := NewSet(literals), text(0, 40)
		var got, want [][2]int
		for at := set.Next(s, 0); at < len(s); at = set.Next(s, at+1) {
			for i := range set.At(s, at) {
				got = append(got, [2]int{at, i})
			}
		}
		lower := strings.ToLower(s)
		for at := range len(s) {
			for i, literal := range literals {
				if strings.HasPrefix(lower[at:], strings.ToLower(literal)) {
					want = append(want, [2]int{at, i})
				}
			}
		}
		first := -1
		if len(want) > 0 {
			first = want[0][0]
		}
		if !slices.Equal(got, want) || set.Index(s, 0) != first {
			t.Fatalf("%q in %q: got %v from %d, want %v", literals, s, got, set.Index(s, 0), want)
		}
	}
}
