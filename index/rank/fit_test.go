package rank

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// draw makes an example whose right answer is drawn by the odds that weights give.
func draw(random *rand.Rand, weights *Signals) Example {
	const candidates = 8
	pairs, right := make([]Pair, candidates), make([]bool, candidates)
	best, top := 0, math.Inf(-1)
	for c := range pairs {
		pairs[c].Candidate, pairs[c].issue = c, c
		for _, s := range []Signal{Text, Recency, Title, Frames} {
			pairs[c].Signals[s] = random.Float64()
		}
		// Adding Gumbel noise and taking the best is drawing by the odds.
		if noisy := dot(weights[:], pairs[c].Signals[:]) - math.Log(random.ExpFloat64()); noisy > top {
			best, top = c, noisy
		}
	}
	right[best] = true
	return Example{Ranking: Ranking{ByFailure: [][]Pair{pairs}}, Right: right, Paste: true}
}

func TestFitFindsTheWeightsThatMadeTheExamples(t *testing.T) {
	t.Parallel()
	random, indicator := rand.New(rand.NewPCG(1, 2)), Signals{Text: 6, Recency: 3, Frames: -2}
	examples := make([]Example, 600)
	for i := range examples {
		examples[i] = draw(random, &indicator)
	}
	m := Fit(examples)
	// Agreeing frames may not count against a report, whatever the data says.
	for s, want := range map[Signal]float64{Text: 6, Recency: 3, Title: 0, Frames: 0} {
		if got := m.weights[s]; math.Abs(got-want) > 1 || got < 0 {
			t.Errorf("%s weighs %.2f, want about %.0f", s, got, want)
		}
	}
	var promised, kept float64
	for _, e := range examples {
		first, _ := m.first(e.Ranking)
		promised += first.Confidence
		if e.Right[first.Candidate] {
			kept++
		}
	}
	if math.Abs(promised-kept) > 0.02*float64(len(examples)) {
		t.Errorf("the confidences promise %.0f right answers, and %.0f are", promised, kept)
	}
}

func TestModelSurvivesItsTextForm(t *testing.T) {
	t.Parallel()
	text := DefaultModel().String()
	if m, err := ParseModel("# a comment\n" + text); err != nil || *m != *DefaultModel() {
		t.Errorf("got %v, %v", m, err)
	}
	for broken, says := range map[string]string{
		text + "colour 1":                      `"colour" is not`,
		text + "text 1":                        "twice",
		"text NaN":                             "must be a number",
		strings.Replace(text, "title", "#", 1): "missing: title",
	} {
		if _, err := ParseModel(broken); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
