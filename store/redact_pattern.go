package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/store/redact"
)

// SecretPattern is something that the operator wants redacted.
type SecretPattern struct {
	Num   int64
	Added time.Time
	redact.Pattern
}

// AddSecretPattern has every process redact an RE2 expression from now on, or returns an
// ErrInvalid. Stored data is unchanged until RedactAgain runs.
func (s *Store) AddSecretPattern(ctx context.Context, expression string) (p SecretPattern, err error) {
	p.Pattern, err = redact.NewPattern(expression)
	if err != nil {
		return p, fmt.Errorf("%w pattern: %w", ErrInvalid, err)
	}
	p.Added = time.Now().UTC().Truncate(time.Second)
	err = s.write(ctx, func(tx *writeTx) error {
		bumpEditVersion(ctx, tx)
		return tx.QueryRowContext(ctx, `INSERT INTO secret_patterns (added, expression, fingerprint) VALUES ($1, $2, $3) RETURNING num`,
			p.Added.Unix(), p.Expression, p.Fingerprint).Scan(&p.Num)
	})
	return p, err
}

// RemoveSecretPattern removes a pattern, or returns an ErrNotFound. What it hid stays hidden.
func (s *Store) RemoveSecretPattern(ctx context.Context, num int64) error {
	return s.write(ctx, func(tx *writeTx) error {
		bumpEditVersion(ctx, tx)
		err := tx.QueryRowContext(ctx, `DELETE FROM secret_patterns WHERE num = $1 RETURNING num`, num).Scan(&num)
		return notFound(err, fmt.Sprint("pattern ", num))
	})
}

// SecretPatterns returns the patterns, oldest first.
func (s *Store) SecretPatterns(ctx context.Context) ([]SecretPattern, error) {
	return readSecretPatterns(ctx, s.reader)
}

func readSecretPatterns(ctx context.Context, db querier) ([]SecretPattern, error) {
	columns := func(p *SecretPattern) []any {
		return []any{&p.Num, timeColumn(&p.Added), &p.Expression, &p.Fingerprint}
	}
	return queryAll(ctx, db, columns, `SELECT num, added, expression, fingerprint FROM secret_patterns ORDER BY num`)
}

// compiledPatterns is the patterns as they were last read.
type compiledPatterns struct {
	patterns []redact.Pattern
	redactor *redact.Redactor
}

// Redactor returns a redactor with the current patterns. EditVersion rises when they change.
func (s *Store) Redactor(ctx context.Context) (*redact.Redactor, error) {
	return s.redactorIn(ctx, s.reader)
}

// redactorFor is Redactor within a write, which fails if the patterns cannot be read.
func (s *Store) redactorFor(ctx context.Context, tx *writeTx) *redact.Redactor {
	redactor, err := s.redactorIn(ctx, tx)
	tx.check(err)
	return redactor
}

func (s *Store) redactorIn(ctx context.Context, db querier) (*redact.Redactor, error) {
	stored, err := readSecretPatterns(ctx, db)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	now := compiledPatterns{patterns: lists.Map(stored, func(p SecretPattern) redact.Pattern { return p.Pattern })}
	if last := s.compiled.Load(); last != nil && slices.Equal(last.patterns, now.patterns) {
		return last.redactor, nil
	}
	now.redactor, err = redact.New(now.patterns...)
	if err != nil {
		return nil, fmt.Errorf("a stored pattern for secrets: %w", err)
	}
	s.compiled.Store(&now)
	return now.redactor, nil
}

// writeRedacted runs prepare, which may be slow, without the lock, and then fn as
// write does. If the patterns changed in between it prepares again, so that no
// write can slip past both a new pattern and the RedactAgain that follows it.
func (s *Store) writeRedacted(ctx context.Context, prepare func(*redact.Redactor) error, fn func(*writeTx) error) error {
	used, err := s.Redactor(ctx)
	if err == nil {
		err = prepare(used)
	}
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *writeTx) error {
		if now := s.redactorFor(ctx, tx); now != used {
			if err := prepare(now); err != nil {
				return err
			}
		}
		return fn(tx)
	})
}
