package rank

import (
	"math"
	"slices"
)

// Example is a ranked question whose answer is known.
type Example struct {
	// Ranking holds the signals. Its scores play no part.
	Ranking Ranking
	// Right says of each candidate whether it is a right answer. For a new bug, none is.
	Right []bool
	// Paste is set for a log, and not for a draft report. Confidence is calibrated on logs.
	Paste bool
}

// Fit finds the weights under which the right answers are likeliest to come
// first, and then the confidence that says how often the first is right. It needs
// some hundreds of examples, and the same ones always give the same model.
func Fit(examples []Example) *Model {
	m := &Model{}
	answerable := slices.DeleteFunc(slices.Clone(examples), func(e Example) bool { return !slices.Contains(e.Right, true) })
	descend(m.weights[:], func(gradient []float64) {
		for i := range answerable {
			m.addRankingGradient(&answerable[i], gradient)
		}
	}, keepSign)

	var firsts []confidenceInputs
	var right []bool
	for _, e := range examples {
		if first, ok := m.first(e.Ranking); ok && e.Paste {
			firsts, right = append(firsts, first.confidenceInputs()), append(right, e.Right[first.Candidate])
		}
	}
	descend(m.confidence[:], func(gradient []float64) {
		for i, g := range firsts {
			miss := logistic(dot(m.confidence[:], g[:])) - indicator(right[i])
			for j, x := range g {
				gradient[j] += miss * x
			}
		}
	}, func(i int, value float64) float64 {
		if i == 0 {
			return value
		}
		return max(value, 0) // a better match never has a lower confidence
	})
	return m
}

// keepSign limits a weight to the sign of its signal, so that agreement never counts against a report. The Signature
// weight has a positive minimum, which the data cannot teach because known pairs rank first whatever they score.
func keepSign(i int, weight float64) float64 {
	const leastForSignature = 0.5
	switch Signal(i) {
	case OtherTrace, Later, Aside:
		return min(weight, 0)
	case Signature:
		return max(weight, leastForSignature)
	}
	return max(weight, 0)
}

// addRankingGradient adds the gradient of -log(the right candidates' share of the odds). A
// candidate's odds are those of the failure that it answers best.
func (m *Model) addRankingGradient(e *Example, gradient []float64) {
	odds, signals := make([]float64, len(e.Right)), make([]*Signals, len(e.Right))
	for _, pairs := range e.Ranking.ByFailure {
		for i := range pairs {
			p := &pairs[i]
			if o := math.Exp(dot(m.weights[:], p.Signals[:])); o > odds[p.Candidate] {
				odds[p.Candidate], signals[p.Candidate] = o, &p.Signals
			}
		}
	}
	var all, right float64
	for c, o := range odds {
		all, right = all+o, right+o*indicator(e.Right[c])
	}
	for c, o := range odds {
		pull := o/all - o/right*indicator(e.Right[c])
		for j, x := range signals[c] {
			gradient[j] += pull * x
		}
	}
}

// first returns the pair that a ranking would put first under this model.
func (m *Model) first(r Ranking) (best Pair, ok bool) {
	for _, pairs := range r.ByFailure {
		pairs = slices.Clone(pairs)
		m.score(pairs)
		m.calibrate(pairs)
		for _, p := range pairs {
			if !ok || betterOverall(p, best) < 0 {
				best, ok = p, true
			}
		}
	}
	return best, ok
}

// descend minimises a loss, plus a slight penalty on large values, by Adam's
// method. bound holds each value within its range.
func descend(values []float64, addGradient func([]float64), bound func(i int, value float64) float64) {
	const steps, rate, penalty = 600, 0.15, 0.1
	gradient, mean, variance := make([]float64, len(values)), make([]float64, len(values)), make([]float64, len(values))
	for step := 1.0; step <= steps; step++ {
		for i, value := range values {
			gradient[i] = penalty * value
		}
		addGradient(gradient)
		for i, g := range gradient {
			mean[i], variance[i] = 0.9*mean[i]+0.1*g, 0.99*variance[i]+0.01*g*g
			move := mean[i] / (1 - math.Pow(0.9, step)) / (math.Sqrt(variance[i]/(1-math.Pow(0.99, step))) + 1e-9)
			values[i] = bound(i, values[i]-rate*(1-step/steps)*move)
		}
	}
}
