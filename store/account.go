package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// Account is someone who can sign in.
type Account struct {
	Name    string
	Role    Role
	Created time.Time
	// HasPassword and HasProvider say whether the account signs in with a password, and with OpenID Connect.
	HasPassword, HasProvider bool
}

// AccountName normalises an account's name: trimmed, and in lower case.
func AccountName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

var accountName = regexp.MustCompile(`^[\pL\pN][\pL\pN._@+'-]{0,99}$`)

// AddAccount makes an account. With an empty password, it has none.
func (s *Store) AddAccount(ctx context.Context, name string, role Role, password string) (err error) {
	var hash string
	if password != "" {
		hash, err = s.hashPassword(ctx, password)
	}
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *writeTx) error { return addAccount(ctx, tx, AccountName(name), role, hash) })
}

func addAccount(ctx context.Context, tx *writeTx, name string, role Role, hash string) error {
	if !accountName.MatchString(name) {
		return fmt.Errorf("%w name %.40q: it must be up to 100 letters, digits and . _ @ + ' -", ErrInvalid, name)
	}
	if err := role.Check(); err != nil {
		return err
	}
	added := tx.exec(ctx, `
		INSERT INTO accounts (name, role, password, created) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`, name, role, hash, now())
	if added == 0 {
		return fmt.Errorf("%w: there is already an account named %s", ErrConflict, name)
	}
	return nil
}

const selectAccounts = `SELECT name, role, created, password <> '', subject IS NOT NULL FROM accounts `

func (a *Account) columns() []any {
	return []any{&a.Name, &a.Role, timeColumn(&a.Created), &a.HasPassword, &a.HasProvider}
}

// Accounts lists the accounts by name.
func (s *Store) Accounts(ctx context.Context) ([]*Account, error) {
	return queryPointers(ctx, s.reader, (*Account).columns, selectAccounts+`ORDER BY name`)
}

// Account returns the account with a name, or an ErrNotFound.
func (s *Store) Account(ctx context.Context, name string) (*Account, error) {
	return queryOne(ctx, s.reader, (*Account).columns, "account "+name, selectAccounts+`WHERE name = $1`, AccountName(name))
}

const selectAnyAdmin = `EXISTS (SELECT 1 FROM accounts WHERE role = 'admin')`

// HasAccounts reports whether there is an account, and whether one is an admin's.
func (s *Store) HasAccounts(ctx context.Context) (some, admin bool, err error) {
	err = s.lookups.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM accounts), `+selectAnyAdmin).Scan(&some, &admin)
	return some, admin, err
}

// SetRole changes an account's role. The last admin cannot be demoted.
func (s *Store) SetRole(ctx context.Context, name string, role Role) error {
	if err := role.Check(); err != nil {
		return err
	}
	return s.changeAccount(ctx, name, []string{`UPDATE accounts SET role = $2 WHERE name = $1`}, role)
}

// Unlink detaches an account from its OpenID Connect subject, so that the next sign-in with
// its e-mail address claims it.
func (s *Store) Unlink(ctx context.Context, name string) error {
	return s.changeAccount(ctx, name, []string{`UPDATE accounts SET subject = NULL WHERE name = $1`})
}

// RemoveAccount removes an account with its sessions and tokens. The last admin can be
// removed only when no other account is left.
func (s *Store) RemoveAccount(ctx context.Context, name string) error {
	return s.changeAccount(ctx, name, []string{
		`UPDATE pastes SET owner = '' WHERE owner = $1`, // whoever gets the name next must not own its pastes
		`DELETE FROM accounts WHERE name = $1`,
	})
}

// changeAccount runs statements with an account's name as $1, unless they would leave accounts without an admin.
func (s *Store) changeAccount(ctx context.Context, name string, statements []string, args ...any) error {
	return s.write(ctx, func(tx *writeTx) error {
		var wasAdmin, hasAdmin bool
		err := tx.QueryRowContext(ctx, `SELECT role = 'admin' FROM accounts WHERE name = $1`, AccountName(name)).Scan(&wasAdmin)
		if err != nil {
			return notFound(err, "account "+name)
		}
		for _, statement := range statements {
			tx.exec(ctx, statement, append([]any{AccountName(name)}, args...)...)
		}
		err = tx.QueryRowContext(ctx, `SELECT `+selectAnyAdmin+` OR NOT EXISTS (SELECT 1 FROM accounts)`).Scan(&hasAdmin)
		if err == nil && wasAdmin && !hasAdmin {
			return fmt.Errorf("%w: %s is the last admin; make another first", ErrConflict, name)
		}
		return err
	})
}

// Identity is who an OpenID Connect provider says someone is.
type Identity struct {
	// Subject never changes, and is unique among all providers.
	Subject string
	Name    string
	// Verified is set when Name is an e-mail address that the provider has checked.
	Verified bool
}

// AccountFor returns the name of an identity's account. The first time, that is the
// one named after its verified address, or else a new one with the role. If the role
// is Nobody, it returns an ErrNotFound instead.
func (s *Store) AccountFor(ctx context.Context, id Identity, role Role) (name string, err error) {
	err = s.write(ctx, func(tx *writeTx) error {
		if err := tx.QueryRowContext(ctx, `SELECT name FROM accounts WHERE subject = $1`, id.Subject).Scan(&name); !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		name = AccountName(id.Name)
		const claim = `UPDATE accounts SET subject = $1 WHERE name = $2 AND subject IS NULL`
		if id.Verified {
			claimed := tx.exec(ctx, claim, id.Subject, name)
			if claimed > 0 {
				return nil
			}
		}
		if role == Nobody {
			return notFound(sql.ErrNoRows, "an account for "+name)
		}
		if err := addAccount(ctx, tx, name, role, ""); err != nil {
			return err
		}
		tx.exec(ctx, claim, id.Subject, name)
		return nil
	})
	return name, err
}
