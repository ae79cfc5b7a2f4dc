package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"
)

// MinPassword is the length of the shortest password, in characters.
const MinPassword = 12

// ErrWrongPassword does not say whether the name or the password was wrong.
var ErrWrongPassword = errors.New("the name or the password is wrong")

// passwordCost has OWASP's recommended parameters. Each hash stores its own, so they can be raised.
var passwordCost = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

func (s *Store) hashPassword(ctx context.Context, password string) (string, error) {
	const maxPassword = 1000
	if length := utf8.RuneCountInString(password); length < MinPassword || length > maxPassword {
		return "", fmt.Errorf("%w password: it must have from %d to %d characters", ErrInvalid, MinPassword, maxPassword)
	}
	if err := s.hashing.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer s.hashing.Release(1)
	return argon2id.CreateHash(norm.NFKC.String(password), passwordCost)
}

// CheckPassword returns ErrWrongPassword unless an account has the name and the password.
func (s *Store) CheckPassword(ctx context.Context, name, password string) error {
	var hash string
	name = AccountName(name)
	if accountName.MatchString(name) {
		err := s.reader.QueryRowContext(ctx, `SELECT password FROM accounts WHERE name = $1`, name).Scan(&hash)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if hash == "" {
		// Hash anyway, so that timing does not reveal which names exist.
		_, _ = s.hashPassword(ctx, "nobody's password")
		return ErrWrongPassword
	}
	if err := s.hashing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.hashing.Release(1)
	right, err := argon2id.ComparePasswordAndHash(norm.NFKC.String(password), hash)
	if err == nil && !right {
		return ErrWrongPassword
	}
	return err
}

// SetPassword replaces an account's password, and ends its sessions and links. Its tokens stay.
func (s *Store) SetPassword(ctx context.Context, name, password string) error {
	hash, err := s.hashPassword(ctx, password)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *writeTx) error { return setPassword(ctx, tx, AccountName(name), hash) })
}

func setPassword(ctx context.Context, tx *writeTx, name, hash string) error {
	changed := tx.exec(ctx, `UPDATE accounts SET password = $2 WHERE name = $1`, name, hash)
	if changed == 0 {
		return notFound(sql.ErrNoRows, "account "+name)
	}
	tx.exec(ctx, `DELETE FROM credentials WHERE account = $1 AND kind <> $2`, name, APIToken)
	return nil
}

// RedeemLink uses up a PasswordLink to set its account's password, and returns the account's
// name. A link without an account makes the first admin, under the name given.
func (s *Store) RedeemLink(ctx context.Context, secret, name, password string) (string, error) {
	hash, err := s.hashPassword(ctx, password)
	if err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *writeTx) error {
		var account sql.NullString
		err := tx.QueryRowContext(ctx, `DELETE FROM credentials WHERE `+validCredential+` RETURNING account`,
			hashSecret(secret), PasswordLink, now()).Scan(&account)
		if err != nil {
			return notFound(err, missingCredential(PasswordLink))
		}
		if account.Valid {
			name = account.String
			return setPassword(ctx, tx, name, hash)
		}
		name = AccountName(name)
		return addAccount(ctx, tx, name, Admin, hash)
	})
	return name, err
}
