package jira

import "errors"

// maxStalls is how many pages in a row may bring a list no further.
const maxStalls = 20

var errStalled = errors.New("a list from Jira does not come to its end: try again later")

// byOffset returns the items of a list that is paged with startAt. Each page starts with
// the last item of the one before, which shows whether a deletion has shifted the list.
func byOffset[T any](page func(startAt int) (items []T, total int, err error), idOf func(T) string) ([]T, error) {
	const stepBack = 50
	var all []T
	seen := make(map[string]bool)
	for startAt, overlaps, stalls := 0, false, 0; stalls < maxStalls; {
		items, total, err := page(startAt)
		switch {
		case err != nil:
			return nil, err
		case len(items) == 0 && startAt < total:
			stalls++
			continue
		case overlaps && startAt > 0 && (len(items) == 0 || !seen[idOf(items[0])]):
			startAt, stalls = max(0, min(startAt, total)-stepBack), stalls+1
			continue
		}
		for _, item := range items {
			if id := idOf(item); !seen[id] {
				seen[id], all, stalls = true, append(all, item), 0
			}
		}
		startAt += len(items)
		if startAt >= total {
			return all, nil
		}
		overlaps = len(items) > 1
		if overlaps {
			startAt--
		}
	}
	return nil, errStalled
}
