package linear

import (
	"math"
	"slices"
)

// Choice is a list of options, of which some are right.
type Choice struct {
	Options []Option
	// Weight is how much the choice counts.
	Weight float64
}

// Option is one of a Choice's options.
type Option struct {
	Features []Feature
	Right    bool
}

// Fit finds the weights under which the right options have the largest share of the odds, where an
// option's odds are e to the power of its score. penalty is the cost of a weight's square, which keeps
// rare features from deciding. The same choices always give the same weights.
func Fit(choices []Choice, penalty float64) Weights {
	p := newProblem(choices)
	values := make([]float64, len(p.names))
	descend(values, penalty, func(gradient []float64) {
		for i := range p.choices {
			p.choices[i].addGradient(values, gradient)
		}
	})
	weights := Weights{}
	for i, name := range p.names {
		if rounded := math.Round(100*values[i]) / 100; rounded != 0 {
			weights[name] = rounded
		}
	}
	return weights
}

// problem is a list of choices whose features are numbered.
type problem struct {
	names   []string
	choices []numberedChoice
}

type numberedChoice struct {
	options []numberedOption
	weight  float64
}

type numberedOption struct {
	indexes []int
	values  []float64
	right   bool
	// odds is working space for addGradient.
	odds float64
}

// newProblem leaves out the choices with no right option, which teach nothing.
func newProblem(choices []Choice) *problem {
	p, indexOf := &problem{}, map[string]int{}
	for _, c := range choices {
		if !slices.ContainsFunc(c.Options, func(o Option) bool { return o.Right }) {
			continue
		}
		numbered := numberedChoice{weight: c.Weight}
		for _, o := range c.Options {
			option := numberedOption{right: o.Right}
			for _, f := range o.Features {
				if _, ok := indexOf[f.Name]; !ok {
					indexOf[f.Name], p.names = len(p.names), append(p.names, f.Name)
				}
				option.indexes, option.values = append(option.indexes, indexOf[f.Name]), append(option.values, f.Value)
			}
			numbered.options = append(numbered.options, option)
		}
		p.choices = append(p.choices, numbered)
	}
	return p
}

// addGradient adds the gradient of -log(the right options' share of the odds).
func (c *numberedChoice) addGradient(weights, gradient []float64) {
	var all, right float64
	for i := range c.options {
		o, score := &c.options[i], 0.0
		for j, index := range o.indexes {
			score += weights[index] * o.values[j]
		}
		o.odds = math.Exp(score)
		all += o.odds
		if o.right {
			right += o.odds
		}
	}
	for i := range c.options {
		o := &c.options[i]
		pull := o.odds / all
		if o.right {
			pull -= o.odds / right
		}
		for j, index := range o.indexes {
			gradient[index] += c.weight * pull * o.values[j]
		}
	}
}

// descend minimises a loss, plus a penalty on large values, by Adam's method.
func descend(values []float64, penalty float64, addGradient func([]float64)) {
	const steps, rate = 150, 0.2
	gradient, mean, variance := make([]float64, len(values)), make([]float64, len(values)), make([]float64, len(values))
	for step := 1.0; step <= steps; step++ {
		for i, value := range values {
			gradient[i] = penalty * value
		}
		addGradient(gradient)
		meanShare, varianceShare := 1-math.Pow(0.9, step), 1-math.Pow(0.99, step)
		for i, g := range gradient {
			mean[i], variance[i] = 0.9*mean[i]+0.1*g, 0.99*variance[i]+0.01*g*g
			values[i] -= rate * (1 - step/steps) * mean[i] / meanShare / (math.Sqrt(variance[i]/varianceShare) + 1e-9)
		}
	}
}
