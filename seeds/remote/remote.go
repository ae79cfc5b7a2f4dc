// Package remote is the contract between a sync and the clients of trackers,
// and the one way in which those reach the network.
package remote

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
)

// Config is what an admin gave for a source.
type Config struct {
	// URL is the site as people browse it, without a trailing slash.
	URL     *url.URL
	Project string
	// Token is empty for anonymous reading. User goes with it where the tracker wants one.
	User, Token string
}

// HasStrayCharacter reports whether a token has a space, or anything else but printable ASCII.
func HasStrayCharacter(token string) bool {
	return strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' })
}

// Client reads one project of a tracker. Making one contacts nothing.
type Client interface {
	// Tracker returns the name under which importing an export would file its bugs.
	Tracker() string
	// Test returns an error unless the project can be read, and any token is accepted.
	Test(ctx context.Context) error
	// Changes yields the bugs that were updated at or after a time, or all if that is
	// zero, by rising Updated. It misses none, even when bugs are edited meanwhile,
	// and may repeat some. It goes on after a *BugError, and ends after any other error.
	Changes(ctx context.Context, since time.Time) iter.Seq2[Bug, error]
	// Fetch returns one bug, or a store.ErrNotFound if the project has none with that id.
	Fetch(ctx context.Context, id string) (Bug, error)
	// Comment posts a text in the tracker's markup, and never tries twice.
	Comment(ctx context.Context, id, text string) error
}

// Bug is a bug with its whole thread.
type Bug struct {
	ID      string
	Updated time.Time
	// Records are the bug, with all its comments, and then any fragments of it, as the readers of exports yield them.
	Records []record.Record
}

// BugError is the failure to read one bug of a list. It is a store.ErrNotFound
// for an entry that is gone by now, or that is no bug, such as a pull request.
type BugError struct {
	Stamp
	Err error
}

func (e *BugError) Error() string { return fmt.Sprintf("at bug %.40s: %v", e.ID, e.Err) }

func (e *BugError) Unwrap() error { return e.Err }

// failureOf returns the error of loading a listed bug as a *BugError, or nil.
func failureOf(listed Stamp, err error) error {
	if err == nil {
		return nil
	}
	return &BugError{listed, err}
}

// ErrForged is returned for a webhook that is not signed with the secret.
var ErrForged = errors.New("the webhook's signature or token is missing or wrong")

// Hooked is a Client whose tracker sends webhooks.
type Hooked interface {
	// Webhook verifies a delivery in constant time, and returns the id of the bug that
	// it is about, or "" if it is about anything but a bug of the project.
	Webhook(header http.Header, body []byte, secret string) (id string, err error)
}
