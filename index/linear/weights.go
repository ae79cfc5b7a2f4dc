// Package linear scores things by a weighted sum of named features, and fits the weights.
package linear

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Feature is one named fact about the thing that is scored.
type Feature struct {
	Name  string
	Value float64
}

// Weights has a weight for each feature's name. A feature without one counts for nothing.
type Weights map[string]float64

// Score returns the weighted sum of some features.
func (w Weights) Score(features []Feature) (sum float64) {
	for _, f := range features {
		sum += w[f.Name] * f.Value
	}
	return sum
}

// String writes a name and its weight on each line.
func (w Weights) String() string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w)) {
		fmt.Fprintf(&b, "%-36s %6.2f\n", name, w[name])
	}
	return b.String()
}

// Parse reads what String wrote. Lines that start with "#" are comments.
func Parse(text string) (Weights, error) {
	const maxWeight = 30 // more would overflow the odds
	w := Weights{}
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		name := fields[0]
		if _, ok := w[name]; ok {
			return nil, fmt.Errorf("the weight %.40q comes twice", name)
		}
		value, err := strconv.ParseFloat(strings.Join(fields[1:], " "), 64)
		if err != nil || math.IsNaN(value) || math.Abs(value) > maxWeight {
			return nil, fmt.Errorf("the weight %.40q must be a number from -%d to %d", name, maxWeight, maxWeight)
		}
		w[name] = value
	}
	return w, nil
}

// MustParse is Parse for a file that is part of the program.
func MustParse(text string) Weights {
	w, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return w
}
