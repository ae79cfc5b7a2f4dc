// Package lists has what package slices lacks.
package lists

import "slices"

// Map returns convert's result for each item. It is nil if there are none, and has no spare capacity.
func Map[T, R any](items []T, convert func(T) R) []R {
	if len(items) == 0 {
		return nil
	}
	results := make([]R, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
}

// Filter returns a new list of the items for which keep is true. It is nil if there are none.
func Filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Texts is Map for texts, without those that are empty.
func Texts[T any](items []T, text func(T) string) []string {
	return Filter(Map(items, text), func(s string) bool { return s != "" })
}

// Find returns the first item for which wanted is true, or else the zero value.
func Find[T any](items []T, wanted func(T) bool) (found T) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		found = items[i]
	}
	return found
}

// Sum adds up a number for each item.
func Sum[T any](items []T, number func(T) int) (sum int) {
	for _, item := range items {
		sum += number(item)
	}
	return sum
}

// Count returns how many items counts is true for.
func Count[T any](items []T, counts func(T) bool) int { return len(Filter(items, counts)) }
