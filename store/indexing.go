package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"strconv"
	"strings"
)

// Checkpoint names one state of the index, and is empty for an empty one. It has
// a random part, because another database, or an older copy of this one, gives
// the same numbers to other changes.
type Checkpoint string

// Position returns the number of the last change that the index holds.
func (c Checkpoint) Position() int64 {
	number, _, _ := strings.Cut(string(c), "/")
	position, _ := strconv.ParseInt(number, 10, 64)
	return position
}

// Disowned is the checkpoint of an index that is still searched, but is to be replaced.
func Disowned(position int64) Checkpoint { return Checkpoint(fmt.Sprintf("%d/", position)) }

// Indexing is what the database knows of its index.
type Indexing struct {
	// Generation counts the rebuilds that were asked for, and Built is the last that was finished.
	Generation, Built int64
	// Derived is the last change that was analysed. It runs ahead of an index that is away.
	Derived         int64
	latest, earlier Checkpoint
}

// Accepts reports whether an index at a checkpoint may go on from there.
func (in Indexing) Accepts(c Checkpoint) bool { return c == "" || c == in.latest || c == in.earlier }

// Indexing returns the state of indexing.
func (s *Store) Indexing(ctx context.Context) (in Indexing, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT generation, built, derived, latest, earlier FROM indexing`).
		Scan(&in.Generation, &in.Built, &in.Derived, &in.latest, &in.earlier)
	return in, explain(err)
}

// Installation returns the random name that tells this database's indexes from another's.
func (s *Store) Installation(ctx context.Context) (name string, err error) {
	if err = s.reader.QueryRowContext(ctx, `SELECT installation FROM indexing`).Scan(&name); err != nil || name != "" {
		return name, explain(err)
	}
	err = s.write(ctx, func(tx *sql.Tx) error {
		return tx.QueryRowContext(ctx, `UPDATE indexing SET installation = coalesce(nullif(installation, ''), $1) RETURNING installation`,
			strings.ToLower(rand.Text()[:10])).Scan(&name)
	})
	return name, err
}

// MarkDerived records that the changes up to a position are analysed.
func (s *Store) MarkDerived(ctx context.Context, position int64) error {
	_, err := s.exec(ctx, `UPDATE indexing SET derived = $1 WHERE derived < $1`, position)
	return err
}

// NextCheckpoint returns the checkpoint that an index is to save on moving to a
// position. The one that it comes from stays accepted, in case it never gets
// there. An ErrConflict means that a newer generation has been asked for, or that
// another process has moved the index on.
func (s *Store) NextCheckpoint(ctx context.Context, generation int64, from Checkpoint, position int64) (Checkpoint, error) {
	next := Checkpoint(fmt.Sprintf("%d/%s", position, rand.Text()))
	moved, err := s.exec(ctx, `UPDATE indexing SET latest = $1, earlier = $2 WHERE generation = $3 AND $2 IN ('', latest, earlier)`, next, from, generation)
	if err == nil && moved == 0 {
		err = fmt.Errorf("%w: the index is no longer the one to build", ErrConflict)
	}
	return next, err
}

// RequestRebuild disowns the index, so that whoever has it builds it anew, and
// returns the generation to wait for. It counts the signatures afresh, since
// indexing only ever adjusts those counts.
func (s *Store) RequestRebuild(ctx context.Context) (generation int64, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		for _, statement := range []string{
			`INSERT INTO signatures (signature, import)
				SELECT DISTINCT signature, 0 FROM failures f WHERE NOT EXISTS (SELECT 1 FROM signatures WHERE signature = f.signature)`,
			`UPDATE signatures SET reports = ` + countReports + `, telling = ` + countTelling + ` WHERE ` + miscounted,
		} {
			if _, err := tx.ExecContext(ctx, statement); err != nil {
				return err
			}
		}
		return tx.QueryRowContext(ctx, `UPDATE indexing SET generation = generation + 1, latest = '', earlier = '' RETURNING generation`).Scan(&generation)
	})
	return generation, err
}

// What a row of signatures should hold, and the test that it does not.
const (
	countReports = `(SELECT count(*) FROM failures f WHERE f.signature = signatures.signature)`
	countTelling = `(SELECT count(*) FROM failures f WHERE f.signature = signatures.signature AND f.telling)`
	miscounted   = `(signatures.reports <> ` + countReports + ` OR signatures.telling <> ` + countTelling + `)`
)

// FinishRebuild records that the index of a generation has caught up.
func (s *Store) FinishRebuild(ctx context.Context, generation int64) error {
	_, err := s.exec(ctx, `UPDATE indexing SET built = $1 WHERE built < $1`, generation)
	return err
}

// Standing is how a report stands to an index at some position.
type Standing struct {
	// Pending is set if it was changed or deleted after that position.
	Pending bool
	// Analysed is set if what is derived from it comes from its present content.
	Analysed bool
}

// Standings returns those of all reports, and of the ones deleted after a position.
func (s *Store) Standings(ctx context.Context, position int64) (map[Num]Standing, error) {
	rows, err := s.reader.QueryContext(ctx, `
		SELECT r.num, r.change > $1, coalesce(a.digest = r.digest, FALSE) FROM reports r LEFT JOIN analyses a ON a.report = r.num
		WHERE NOT r.unlisted OR r.change > $1
		UNION ALL SELECT num, TRUE, FALSE FROM tombstones WHERE change > $1`, position)
	if err != nil {
		return nil, explain(err)
	}
	defer rows.Close()
	standings := map[Num]Standing{}
	for rows.Next() {
		var (
			num      Num
			standing Standing
		)
		if err := rows.Scan(&num, &standing.Pending, &standing.Analysed); err != nil {
			return nil, err
		}
		standings[num] = standing
	}
	return standings, explain(rows.Err())
}
