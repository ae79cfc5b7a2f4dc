package store

import "context"

// BriefsOfPairs returns those of the pairs' reports that exist, by number.
func (s *Store) BriefsOfPairs(ctx context.Context, pairs []Pair) (map[Num]*Brief, error) {
	var nums []Num
	for _, p := range pairs {
		nums = append(nums, p.Report, p.Other)
	}
	briefs, err := s.Briefs(ctx, nums)
	byNum := map[Num]*Brief{}
	for _, b := range briefs {
		byNum[b.Num] = b
	}
	return byNum, err
}
