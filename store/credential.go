package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// Credential is a session, API token or password link of an account. Only its secret's hash is stored.
type Credential struct {
	// ID identifies the credential, and is not secret.
	ID   string
	Kind CredentialKind
	// Account is empty for the link that makes the first admin.
	Account string
	Label   string
	// Role caps what the credential may do. It never exceeds its account's role.
	Role Role
	// Expires and Used are zero for never. Used is accurate to an hour.
	Created, Expires, Used time.Time
}

// CredentialKind says what a credential is for.
type CredentialKind string

// The kinds of credential.
const (
	Session      CredentialKind = "session"
	APIToken     CredentialKind = "token"
	PasswordLink CredentialKind = "link"
)

// hashSecret needs no salt or cost, since a secret is 128 random bits.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Issue stores a credential of a kind, account, label and role, and returns its secret. It lasts for a lifetime or, if
// that is zero, until it is revoked. A new password link revokes the account's earlier links.
func (s *Store) Issue(ctx context.Context, c Credential, lifetime time.Duration) (secret string, err error) {
	const maxLabel = 100
	c.Account, c.Label, c.Role = AccountName(c.Account), strings.TrimSpace(cleanText(c.Label)), cmp.Or(c.Role, Admin)
	if len(c.Label) > maxLabel || (c.Kind == APIToken && c.Label == "") {
		return "", fmt.Errorf("%w label: say in up to %d bytes what the token is for", ErrInvalid, maxLabel)
	}
	if err := c.Role.Check(); err != nil {
		return "", err
	}
	if c.Account != "" || c.Kind != PasswordLink {
		if _, err := s.Account(ctx, c.Account); err != nil {
			return "", err
		}
	}
	if lifetime != 0 {
		c.Expires = time.Now().Add(lifetime)
	}
	// Redaction knows a token by its prefix.
	secret = strings.ToLower(rand.Text())
	if c.Kind == APIToken {
		secret = "seenit_" + secret
	}
	return secret, s.write(ctx, func(tx *writeTx) error {
		tx.exec(ctx, `
			DELETE FROM credentials WHERE (expires <> 0 AND expires <= $1) OR (kind = $2 AND account = $3 AND $4)`,
			now(), PasswordLink, c.Account, c.Kind == PasswordLink)
		tx.exec(ctx, `
				INSERT INTO credentials (hash, id, kind, account, label, role, created, expires, used)
				VALUES ($1, $2, $3, nullif($4, ''), $5, $6, $7, $8, 0)`,
			hashSecret(secret), strings.ToLower(rand.Text()[:8]), c.Kind, c.Account, c.Label, c.Role, now(), unixSeconds(c.Expires))
		return nil
	})
}

const (
	// The link for the first admin is void once there is one.
	validCredential = `hash = $1 AND kind = $2 AND (expires = 0 OR expires > $3) AND (account IS NOT NULL OR NOT ` + selectAnyAdmin + `)`

	selectCredentials = `
		SELECT c.id, c.kind, coalesce(c.account, ''), c.label, c.role, coalesce(a.role, 'admin'), c.created, c.expires, c.used
		FROM credentials c LEFT JOIN accounts a ON a.name = c.account `
)

func (c *Credential) columns() []any {
	// The account's role comes after the credential's own, which it caps.
	capped := converted(&c.Role, func(account string) Role { return c.Role.atMost(Role(account)) })
	return []any{&c.ID, &c.Kind, &c.Account, &c.Label, &c.Role, capped, timeColumn(&c.Created), timeColumn(&c.Expires), timeColumn(&c.Used)}
}

func missingCredential(kind CredentialKind) string {
	return fmt.Sprintf("the %s, which may have expired or been used up or revoked,", kind)
}

// Credential returns the credential of a kind that has a secret, or an ErrNotFound.
func (s *Store) Credential(ctx context.Context, kind CredentialKind, secret string) (*Credential, error) {
	const retryAfter = 60 // seconds
	c, err := queryOne(ctx, s.reader, (*Credential).columns, missingCredential(kind), selectCredentials+`WHERE `+validCredential, hashSecret(secret), kind, now())
	if err == nil && kind == APIToken && time.Since(c.Used) > time.Hour && now()-s.useFailedAt.Load() > retryAfter {
		// Recording the use must not make a request wait for a busy disk, or fail on a full one.
		ctx, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
		defer cancel()
		if _, err := s.writer.ExecContext(ctx, `UPDATE credentials SET used = $1 WHERE id = $2`, now(), c.ID); err != nil {
			s.useFailedAt.Store(now())
		}
	}
	return c, err
}

// Tokens lists the API tokens of an account or, if that is empty, of all.
func (s *Store) Tokens(ctx context.Context, account string) ([]*Credential, error) {
	return queryPointers(ctx, s.reader, (*Credential).columns, selectCredentials+`
		WHERE c.kind = $1 AND ($2 = '' OR c.account = $2) AND (c.expires = 0 OR c.expires > $3) ORDER BY c.account, c.created, c.id`,
		APIToken, AccountName(account), now())
}

// Revoke deletes the credential with an id, or returns an ErrNotFound. If account is not
// empty, the credential must belong to it.
func (s *Store) Revoke(ctx context.Context, id, account string) error {
	return s.execExisting(ctx, "token "+id, `DELETE FROM credentials WHERE id = $1 AND ($2 = '' OR account = $2)`, id, account)
}
