package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// secretColumn names a column of sources that is sealed.
type secretColumn string

const (
	tokenColumn      secretColumn = "token"
	hookSecretColumn secretColumn = "hook_secret"
)

// sourceSecret is a source's token or webhook secret, as it is stored.
type sourceSecret struct {
	source, url string
	column      secretColumn
	stored      string
}

// binding ties a secret to its source and address, so that no edit of the database can send it to another host.
func (s sourceSecret) binding() []byte {
	return fmt.Appendf(nil, "%q %q %q", s.column, s.source, s.url)
}

func (s sourceSecret) inClear() bool { return !strings.HasPrefix(s.stored, sealedPrefix) }

func (s sourceSecret) open(key *sealingKey) (secret string, ok bool) {
	return key.open(s.stored, s.binding())
}

func (s sourceSecret) lost(key *sealingKey) bool {
	_, ok := s.open(key)
	return !ok
}

// save stores a secret in this one's place.
func (s sourceSecret) save(ctx context.Context, tx *writeTx, key *sealingKey, secret string) {
	tx.exec(ctx, `UPDATE sources SET `+string(s.column)+` = $2 WHERE name = $1`, s.source, key.seal(secret, s.binding()))
}

// String names the secret, and does not show it.
func (s sourceSecret) String() string {
	if s.column == tokenColumn {
		return "the token of the source " + s.source
	}
	return "the webhook secret of the source " + s.source
}

// reenterCommand is the command that enters the secret again.
func (s sourceSecret) reenterCommand() string {
	if s.column == tokenColumn {
		return "seenit source set " + s.source + " --token-stdin"
	}
	return "seenit source webhook " + s.source + " --secret-stdin"
}

// readSourceSecrets returns the secrets that are set.
func readSourceSecrets(ctx context.Context, db querier) ([]sourceSecret, error) {
	columns := func(s *sourceSecret) []any {
		settings := struct{ URL *string }{&s.url}
		return []any{&s.source, jsonColumn{&settings}, &s.column, &s.stored}
	}
	return queryAll(ctx, db, columns, `
		SELECT name, settings, 'token', token FROM sources WHERE token <> ''
		UNION ALL SELECT name, settings, 'hook_secret', hook_secret FROM sources WHERE hook_secret <> '' ORDER BY 1, 3 DESC`)
}

// opensAny reports whether a key opens one of the secrets that are sealed.
func opensAny(key *sealingKey, secrets []sourceSecret) bool {
	return slices.ContainsFunc(secrets, func(s sourceSecret) bool { return !s.inClear() && !s.lost(key) })
}

// reseal seals under a key the secrets that are in clear, and those that another key,
// which may be nil, opens. It returns them as they were.
func reseal(ctx context.Context, tx *writeTx, from, to *sealingKey) []sourceSecret {
	secrets, err := readSourceSecrets(ctx, tx)
	tx.check(err)
	secrets = slices.DeleteFunc(secrets, func(s sourceSecret) bool { return s.lost(from) })
	for _, s := range secrets {
		secret, _ := s.open(from)
		s.save(ctx, tx, to, secret)
	}
	return secrets
}

// saveSecret seals and stores a source's new secret. On PostgreSQL it refuses a key that opens none of the stored
// secrets, since the other replicas must have another. Replacing a secret is always allowed, to recover from a lost key.
func (s *Store) saveSecret(ctx context.Context, tx *writeTx, src *Source, column secretColumn, secret string) error {
	if secret == "" {
		return nil
	}
	if s.key == nil {
		return fmt.Errorf("%w secret: there is no key to seal it with; %s", ErrInvalid, setKeyRemedy)
	}
	place := sourceSecret{source: src.Name, url: src.URL, column: column}
	if s.Shared() {
		stored, err := readSourceSecrets(ctx, tx)
		if err != nil {
			return err
		}
		replaces := slices.ContainsFunc(stored, func(old sourceSecret) bool { return old.source == src.Name && old.column == column })
		if len(stored) > 0 && !replaces && !opensAny(s.key, stored) {
			return fmt.Errorf("%w: %s is not the key of the stored secrets; give the key that the other replicas have or, if it is lost, first enter %s again",
				ErrConflict, KeyVariable, stored[0])
		}
	}
	place.save(ctx, tx, s.key, secret)
	return nil
}

const setKeyRemedy = "set " + KeyVariable + " to one value, such as 'openssl rand -base64 32' prints, for every replica and command"

// SecretFaults names the sources' secrets that this process cannot open, or has no key to seal.
func (s *Store) SecretFaults(ctx context.Context) ([]Fault, error) {
	secrets, err := readSourceSecrets(ctx, s.reader)
	if err != nil {
		return nil, err
	}
	faults := lostSecrets(secrets, s.key)
	for _, secret := range secrets {
		if secret.inClear() {
			faults = append(faults, Fault{secret.String() + " is stored in clear, since there is no key to seal it with", setKeyRemedy})
		}
	}
	return faults, nil
}

func lostSecrets(secrets []sourceSecret, key *sealingKey) (faults []Fault) {
	for _, secret := range secrets {
		if secret.lost(key) {
			faults = append(faults, Fault{
				fmt.Sprintf("%s is sealed under a key that is not here: give that key, in %s or the data folder's %s, or enter it again", secret, KeyVariable, KeyFile),
				secret.reenterCommand(),
			})
		}
	}
	return faults
}
