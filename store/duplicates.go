package store

import (
	"context"
	"slices"
	"strconv"
)

// Linked returns the numbered reports and all that their trackers link them with: originals,
// duplicates, and theirs in turn, also through an original that is not imported. They come
// oldest first, and have no Profile.
func (s *Store) Linked(ctx context.Context, nums []Num) ([]*Brief, error) {
	// UNION drops a row that it has seen, which ends a cycle.
	rows, err := s.reader.QueryContext(ctx, `
		WITH RECURSIVE up (tracker, id) AS (
			SELECT tracker, id FROM reports WHERE num IN `+numList(nums)+`
			UNION SELECT up.tracker, a.duplicate_of FROM up
				JOIN reports r ON r.tracker = up.tracker AND r.id = up.id JOIN analyses a ON a.report = r.num
				WHERE a.duplicate_of <> ''
		), down (tracker, id) AS (
			SELECT tracker, id FROM up
			UNION SELECT r.tracker, r.id FROM down
				JOIN analyses a ON a.duplicate_of = down.id AND a.duplicate_of <> '' JOIN reports r ON r.num = a.report
				WHERE `+trackerUnindexed+` = down.tracker
		)
		SELECT `+briefColumns+`, NULL, TRUE FROM down
		JOIN reports r ON r.tracker = down.tracker AND r.id = down.id JOIN analyses a ON a.report = r.num
		ORDER BY r.created, r.num`)
	if err != nil {
		return nil, err
	}
	return collect(rows, scanBrief)
}

// Nums returns the numbers of those of the reports that exist, in no order.
func (s *Store) Nums(ctx context.Context, keys []Key) ([]Num, error) {
	const perQuery = 200
	ids := map[string][]any{}
	for _, key := range keys {
		ids[key.Tracker] = append(ids[key.Tracker], key.ID)
	}
	var nums []Num
	for tracker, all := range ids {
		for some := range slices.Chunk(all, perQuery) {
			query := `SELECT num FROM reports WHERE id IN ` + parameters(len(some)) + ` AND tracker = $` + strconv.Itoa(len(some)+1)
			rows, err := s.reader.QueryContext(ctx, query, append(some, tracker)...)
			if err != nil {
				return nil, err
			}
			found, err := collect(rows, scanValue[Num])
			if err != nil {
				return nil, err
			}
			nums = append(nums, found...)
		}
	}
	return nums, nil
}
