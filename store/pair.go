package store

import (
	"context"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/store/lists"
)

// Pair is two reports that may be duplicates. Other was stored first.
type Pair struct {
	Report, Other Num
	// Signature is a failure that both have, or is empty when only their titles agree.
	Signature string
	// Likeness orders the pairs, from 0 to 1.
	Likeness float64
}

// Lookalikes pairs each of the analysed reports with the last few earlier reports that share
// a specific failure, and with the last that has the same topic.
func (s *Store) Lookalikes(ctx context.Context, nums []Num) ([]Pair, error) {
	const sameFailure = 3
	list := numList(nums)
	found := []string{`
		SELECT a.report, '' AS signature, (
			SELECT o.report FROM analyses o WHERE o.topic = a.topic AND o.topic <> 0 AND o.report < a.report
			ORDER BY o.report DESC LIMIT 1) AS other
		FROM analyses a WHERE a.topic <> 0 AND a.report IN ` + list}
	// One subquery for each, since SQLite has no lateral join and PostgreSQL cannot follow an index into a correlated IN.
	for skipped := range sameFailure {
		found = append(found, `
			SELECT f.report, f.signature, (
				SELECT o.report FROM failures o WHERE o.signature = f.signature AND o.report < f.report AND o.telling
				ORDER BY o.report DESC LIMIT 1 OFFSET `+strconv.Itoa(skipped)+`)
			FROM failures f WHERE f.telling AND f.report IN `+list)
	}
	return queryAll(ctx, s.reader, (*Pair).columns, `
		WITH found AS MATERIALIZED (`+strings.Join(found, ` UNION ALL `)+`)
		SELECT report, other, max(signature), 0 FROM found WHERE other IS NOT NULL GROUP BY report, other ORDER BY report, other`)
}

// SavePairs replaces the pairs in which one of the numbered reports is the later,
// and drops those in which it is the earlier and has lost what the two had in common.
func (s *Store) SavePairs(ctx context.Context, nums []Num, pairs []Pair) error {
	return s.write(ctx, func(tx *writeTx) error {
		list := numList(nums)
		tx.exec(ctx, `DELETE FROM pairs WHERE report IN `+list)
		tx.exec(ctx, `
			DELETE FROM pairs WHERE other IN `+list+`
				AND NOT EXISTS (SELECT 1 FROM failures f WHERE f.report = pairs.other AND f.signature = pairs.signature)
				AND coalesce((SELECT nullif(topic, 0) FROM analyses WHERE report = pairs.report)
					<> (SELECT topic FROM analyses WHERE report = pairs.other), TRUE)`)
		rows := lists.Map(pairs, func(p Pair) []any { return []any{p.Report, p.Other, p.Signature, p.Likeness} })
		// Either report may have been deleted meanwhile.
		tx.execEach(ctx, `
			INSERT INTO pairs (report, other, signature, likeness)
			SELECT a.report, b.report, $3, $4 FROM analyses a, analyses b WHERE a.report = $1 AND b.report = $2`, rows)
		return nil
	})
}

// Pairs returns a page of the pairs, likeliest first. It leaves out those whose later report
// has an original in its tracker.
func (s *Store) Pairs(ctx context.Context, offset, limit int) ([]Pair, error) {
	return queryAll(ctx, s.reader, (*Pair).columns, `
		SELECT report, other, signature, likeness FROM pairs p WHERE '' = (
			SELECT duplicate_of FROM analyses WHERE report = (
				SELECT CASE WHEN r.created < o.created THEN o.num ELSE r.num END
				FROM reports r, reports o WHERE r.num = p.report AND o.num = p.other))
		ORDER BY likeness DESC, report DESC, other DESC LIMIT $1 OFFSET $2`, limit, offset)
}

func (p *Pair) columns() []any { return []any{&p.Report, &p.Other, &p.Signature, &p.Likeness} }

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
