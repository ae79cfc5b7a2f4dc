package logtext

import "testing"

func TestALineContainsEachOfItsParts(t *testing.T) {
	t.Parallel()
	const text = "cart.go:41: \x7fнет ✗ total"
	for _, l := range []Line{{Text: text}, {Text: text, pairs: newPairFilter(text)}} {
		for start := range len(text) {
			for end := start; end <= len(text); end++ {
				if !l.Contains(text[start:end]) {
					t.Errorf("%q is not found", text[start:end])
				}
			}
		}
		if l.Contains("totals") {
			t.Error("an absent literal is found")
		}
	}
	if l := (Line{Text: text, pairs: newPairFilter(text)}); l.MayContain("undefined reference") {
		t.Error("the filter rules out nothing")
	}
}
