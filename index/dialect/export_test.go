package dialect

import "slices"

// Samples maps the sample of each line rule in the table to whether that rule reads it.
func Samples() map[string]bool {
	samples := map[string]bool{}
	for _, d := range slices.Concat(table...) {
		for i, rule := range d.rules {
			samples[rule.sample] = match(d.rules[i:i+1], rule.sample) != nil
		}
	}
	return samples
}
