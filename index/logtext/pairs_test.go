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

func TestAGatePassesTheLinesWithItsLiteralAndAnAlternative(t *testing.T) {
	t.Parallel()
	gate := NewGate(" failed", "Tests: 1", "Tests  1")
	for text, want := range map[string]bool{
		"Tests: 1 failed": true, "Tests  1 failed": true, "Tests: 1 passed": false, "Lint: 1 failed": false,
	} {
		if got := gate.Passes(&Line{Text: text, pairs: newPairFilter(text)}); got != want {
			t.Errorf("Passes(%q) = %t", text, got)
		}
	}
	if plain := NewGate("failed"); !plain.Passes(&Line{Text: "failed", pairs: newPairFilter("failed")}) {
		t.Error("a gate without alternatives stops a line with its literal")
	}
}
