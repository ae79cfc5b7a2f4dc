package linear

import "math"

// Problem is a list of choices, from which to learn the weights of some named features.
type Problem struct {
	Variables []Variable
	Choices   []Choice
	// Penalty is the cost of a weight's square, which keeps rare features from deciding.
	Penalty float64
	// Tolerance, from 0 to 1, makes a choice count for less the more hopeless it is. It suits labels that are often missing.
	Tolerance float64
}

// Variable is a feature whose weight is to be fitted.
type Variable struct {
	Name string
	Sign Sign
}

// Sign limits a weight to one side of zero.
type Sign int8

// The signs.
const (
	Against Sign = iota - 1
	Either
	For
)

// Choice is a list of options. It teaches nothing unless one is right.
type Choice struct {
	Options []Option
	// Weight is how much the choice counts.
	Weight float64
}

// Option is one of a Choice's options.
type Option struct {
	// Values has a value for each of the problem's variables. Missing ones at the end are 0.
	Values []float32
	Right  bool
}

// YesOrNo returns the choice whose fit is a logistic regression: between some values, and none.
func YesOrNo(values []float32, yes bool, weight float64) Choice {
	return Choice{Options: []Option{{Values: values, Right: yes}, {Right: !yes}}, Weight: weight}
}

// Dot returns the weighted sum of some values.
func Dot(weights []float64, values []float32) (sum float64) {
	weights = weights[:len(values)]
	for i, value := range values {
		sum += weights[i] * float64(value)
	}
	return sum
}

// Fit finds the weights under which the right options have the largest share of the odds, where an option's odds
// are e to the power of its score. It descends by Adam's method, and the same problem always gives the same weights.
func (p *Problem) Fit() []float64 {
	const steps, rate = 300, 0.3
	n := len(p.Variables)
	weights, gradient, mean, variance := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	var odds []float64
	for step := 1.0; step <= steps; step++ {
		for i, weight := range weights {
			gradient[i] = p.Penalty * weight
		}
		for i := range p.Choices {
			odds = p.addGradient(&p.Choices[i], weights, gradient, odds[:0])
		}
		meanShare, varianceShare := 1-math.Pow(0.9, step), 1-math.Pow(0.95, step)
		for i, g := range gradient {
			mean[i], variance[i] = 0.9*mean[i]+0.1*g, 0.95*variance[i]+0.05*g*g
			weights[i] -= rate * (1 - step/steps) * mean[i] / meanShare / (math.Sqrt(variance[i]/varianceShare) + 1e-9)
			if weights[i]*float64(p.Variables[i].Sign) < 0 {
				weights[i] = 0
			}
		}
	}
	for i, weight := range weights {
		weights[i] = math.Round(100*weight)/100 + 0 // adding 0 turns -0 into 0
	}
	return weights
}

// addGradient adds the gradient of one choice's loss. odds is working space, which it returns.
func (p *Problem) addGradient(c *Choice, weights, gradient, odds []float64) []float64 {
	var all, right float64
	for _, o := range c.Options {
		own := math.Exp(Dot(weights, o.Values))
		odds, all = append(odds, own), all+own
		if o.Right {
			right += own
		}
	}
	if right == 0 {
		return odds
	}
	weight := c.Weight * math.Pow(right/all, p.Tolerance)
	for i, o := range c.Options {
		pull := odds[i] / all
		if o.Right {
			pull -= odds[i] / right
		}
		for j, value := range o.Values {
			gradient[j] += weight * pull * float64(value)
		}
	}
	return odds
}
