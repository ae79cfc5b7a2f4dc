package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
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

func newCheckpoint(position int64) Checkpoint {
	return Checkpoint(fmt.Sprintf("%d/%s", position, rand.Text()))
}

// Place is where an index is kept: in a Folder, or in OpenSearch under a Prefix.
type Place struct {
	Folder, Prefix string
	Version        int
}

// Indexing is what the database knows of its index.
type Indexing struct {
	// Generation counts the rebuilds that were asked for, and Built is the last that was finished.
	Generation, Built int64
	// Derived is the last change that was analysed. It keeps advancing while the search engine is unavailable.
	Derived int64
	// Place is where the index was last kept. It is meaningless while Derived is 0.
	Place           Place
	latest, earlier Checkpoint
	// outgoing lists, between spaces, the checkpoints of earlier generations.
	outgoing string
}

// Accepts reports whether an index at a checkpoint is current enough to continue from it.
func (in Indexing) Accepts(c Checkpoint) bool { return c == "" || c == in.latest || c == in.earlier }

// Outgoing reports whether an index at a checkpoint was made from this database, and is to be replaced.
func (in Indexing) Outgoing(c Checkpoint) bool {
	return slices.Contains(strings.Fields(in.outgoing), string(c))
}

// Indexing returns the state of indexing.
func (s *Store) Indexing(ctx context.Context) (in Indexing, err error) {
	err = s.lookups.QueryRowContext(ctx, `
		SELECT generation, built, derived, index_folder, index_prefix, index_version, latest, earlier, outgoing FROM indexing`).
		Scan(&in.Generation, &in.Built, &in.Derived, &in.Place.Folder, &in.Place.Prefix, &in.Place.Version, &in.latest, &in.earlier, &in.outgoing)
	return in, explain(err)
}

// Revision changes when any process writes or deletes a report, and after each batch of analyses, also in a rebuild.
type Revision struct {
	change, derived int64
	checkpoint      Checkpoint
	outgoing        string
}

// Revision returns the present revision. What is read after it may be cached until it changes.
func (s *Store) Revision(ctx context.Context) (r Revision, err error) {
	err = s.lookups.QueryRowContext(ctx, `SELECT c.latest, i.derived, i.latest, i.outgoing FROM changes c, indexing i`).
		Scan(&r.change, &r.derived, &r.checkpoint, &r.outgoing)
	return r, explain(err)
}

// SetPlace records where the index is kept.
func (s *Store) SetPlace(ctx context.Context, p Place) error {
	_, err := s.exec(ctx, `UPDATE indexing SET index_folder = $1, index_prefix = $2, index_version = $3`, p.Folder, p.Prefix, p.Version)
	return err
}

// Installation returns the random name that tells this database's indexes from another's.
func (s *Store) Installation(ctx context.Context) (name string, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT installation FROM indexing`).Scan(&name)
	if err != nil || name != "" {
		return name, explain(err)
	}
	err = s.write(ctx, func(tx *writeTx) error {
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

// NextCheckpoint returns the checkpoint that an index must save when it advances to a position. The
// previous checkpoint stays accepted, in case the save fails. An ErrConflict means that a rebuild was
// requested, or that another process has advanced the index.
func (s *Store) NextCheckpoint(ctx context.Context, generation int64, from Checkpoint, position int64) (Checkpoint, error) {
	next := newCheckpoint(position)
	return next, s.moveCheckpoint(ctx, `
		UPDATE indexing SET latest = $1, earlier = $2 WHERE generation = $3 AND $2 IN ('', latest, earlier)`, next, from, generation)
}

// NextOutgoingCheckpoint is NextCheckpoint for the index that is searched while a generation is built.
func (s *Store) NextOutgoingCheckpoint(ctx context.Context, generation int64, from Checkpoint, position int64) (Checkpoint, error) {
	next := newCheckpoint(position)
	return next, s.moveCheckpoint(ctx, `
		UPDATE indexing SET outgoing = $1 WHERE generation = $2 AND outgoing LIKE $3`, from+" "+next, generation, "%"+from+"%")
}

func (s *Store) moveCheckpoint(ctx context.Context, statement string, args ...any) error {
	moved, err := s.exec(ctx, statement, args...)
	if err == nil && moved == 0 {
		err = fmt.Errorf("%w: the index is no longer the one to build", ErrConflict)
	}
	return err
}

// RequestRebuild marks the index as outgoing, so that the process that owns it builds a new one, and returns the
// generation to wait for. It also recounts the signatures, since indexing only adjusts those counts.
func (s *Store) RequestRebuild(ctx context.Context) (generation int64, err error) {
	err = s.write(ctx, func(tx *writeTx) error {
		tx.exec(ctx, `INSERT INTO signatures (signature, import)
				SELECT DISTINCT signature, 0 FROM failures f WHERE NOT EXISTS (SELECT 1 FROM signatures WHERE signature = f.signature)`)
		tx.exec(ctx, `UPDATE signatures SET reports = `+countReports+`, telling = `+countSpecific+` WHERE `+miscounted)
		return tx.QueryRowContext(ctx, `
			UPDATE indexing SET generation = generation + 1, outgoing = trim(outgoing || ' ' || latest || ' ' || earlier), latest = '', earlier = ''
			RETURNING generation`).Scan(&generation)
	})
	return generation, err
}

// The correct counts for a row of signatures, and the condition that the stored ones are wrong.
const (
	countReports  = `(SELECT count(*) FROM failures f WHERE f.signature = signatures.signature)`
	countSpecific = `(SELECT count(*) FROM failures f WHERE f.signature = signatures.signature AND f.telling)`
	miscounted    = `(signatures.reports <> ` + countReports + ` OR signatures.telling <> ` + countSpecific + `)`
)

// FinishRebuild records that the index of a generation has caught up.
func (s *Store) FinishRebuild(ctx context.Context, generation int64) error {
	_, err := s.exec(ctx, `
		UPDATE indexing SET built = $1, outgoing = CASE WHEN generation = $1 THEN '' ELSE outgoing END WHERE built < $1`, generation)
	return err
}

// IndexState is a report's state relative to an index at some position.
type IndexState struct {
	// Pending is set if it was changed or deleted after that position.
	Pending bool
	// Analysed is set if what is derived from it comes from its present content.
	Analysed bool
}

// IndexStates returns the state of every report, and of those deleted after a position.
func (s *Store) IndexStates(ctx context.Context, position int64) (map[Num]IndexState, error) {
	states, err := queryMap[Num](ctx, s.reader, func(state *IndexState) []any { return []any{&state.Pending, &state.Analysed} }, `
		SELECT r.num, r.change > $1, coalesce(a.digest = r.digest, FALSE) FROM reports r LEFT JOIN analyses a ON a.report = r.num
		WHERE NOT r.unlisted OR r.change > $1
		UNION ALL SELECT num, TRUE, FALSE FROM tombstones WHERE change > $1`, position)
	return states, explain(err)
}
