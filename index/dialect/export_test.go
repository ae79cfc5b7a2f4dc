package dialect

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/logtext"
)

// Samples maps the sample of each line rule in the table to whether that rule reads it.
func Samples() map[string]bool {
	samples := map[string]bool{}
	for _, d := range slices.Concat(table...) {
		for i, rule := range d.rules {
			first, _, _ := strings.Cut(rule.sample, "\n")
			samples[rule.sample] = match(d.rules[i:i+1], &logtext.Line{Text: first}) != nil
		}
	}
	return samples
}

// RemarkSamples maps the sample of each remark to whether it is read as that remark.
func RemarkSamples() map[string]bool {
	samples := map[string]bool{}
	for i, r := range remarks {
		samples[r.sample] = remarkOn(r.sample) == &remarks[i]
	}
	return samples
}

// EventSamples maps the sample of each event rule to the kind of event that it must be.
func EventSamples() map[string]EventKind {
	samples := map[string]EventKind{}
	for _, rule := range eventRules {
		samples[rule.sample] = rule.kind
	}
	return samples
}
