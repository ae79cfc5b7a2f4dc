package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/seenit-kb/seenit/store"
)

// Check returns a store.ErrInvalid if a rule is malformed, would slow every paste
// down, or disagrees with one of its samples. The rule need not have an ID yet.
func Check(r store.Rule) error {
	r.ID = cmp.Or(r.ID, "unnamed")
	stored, err := store.Annotation{Rule: &r}.Cleaned()
	if err != nil {
		return err
	}
	r = *stored.Rule
	if err := checkGates(r); err != nil {
		return err
	}
	set := Compile([]store.Rule{r})
	for i, sample := range r.Hits {
		if !set.hits(sample) {
			return fmt.Errorf("%w rule: it must match sample %d, %.120q, and does not", store.ErrInvalid, i+1, sample)
		}
	}
	for i, sample := range r.Misses {
		if set.hits(sample) {
			return fmt.Errorf("%w rule: it must not match sample %d, %.120q, and does", store.ErrInvalid, i+1, sample)
		}
	}
	return nil
}

func checkGates(r store.Rule) error {
	gated := func(p store.Pattern) bool { return !p.Regexp || len(gateOf(p.Text)) > 0 }
	if slices.ContainsFunc(r.All, gated) {
		return nil
	}
	for _, p := range slices.Concat(r.All, r.Any, r.None) {
		if !gated(p) {
			return fmt.Errorf("%w pattern %q: it would have to be run on every line of every log; "+
				"give each of its alternatives %d fixed characters in a row, or add a phrase that must also appear",
				store.ErrInvalid, p.Text, minLiteral)
		}
	}
	return nil
}

func (s *Set) hits(sample string) bool {
	found, _ := s.Match(context.Background(), sample) // it fails only when the context ends
	return len(found) > 0
}
