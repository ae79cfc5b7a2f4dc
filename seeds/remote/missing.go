package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/seenit-kb/seenit/store"
)

// ConfirmMissing takes the error of a request for one bug, and returns a store.ErrNotFound
// only if the client's Test still passes. Trackers give the same reply for a bug that is gone
// as for a project that is gone, or a token that they ignore. hiddenAs lists the statuses,
// beside 404 and 410, with which the tracker refuses a bug that the token may not see.
func ConfirmMissing(ctx context.Context, c Client, err error, hiddenAs ...int) error {
	if !errors.Is(err, store.ErrNotFound) && !IsRefusal(err, hiddenAs...) {
		return err
	}
	if failure := c.Test(ctx); failure != nil {
		return NotMissing("the project cannot be read", failure)
	}
	if errors.Is(err, store.ErrNotFound) {
		return err
	}
	return fmt.Errorf("the bug is %w: it is hidden from this token", store.ErrNotFound)
}

// PartFailed takes the error of a request for a part of a bug, such as its comments. It
// returns a store.ErrNotFound only if find, which asks for the bug again, does.
func PartFailed(err error, find func() error) error {
	if refusal, ok := errors.AsType[*StatusError](err); ok && refusal.Until.IsZero() {
		again := find()
		if errors.Is(again, store.ErrNotFound) || !LimitedUntil(again).IsZero() {
			return again
		}
	}
	return NotMissing("a part of the bug cannot be read", err)
}

// NotMissing prefixes an error with what failed, and keeps it from matching store.ErrNotFound.
func NotMissing(what string, err error) error {
	if errors.Is(err, store.ErrNotFound) {
		err = notMissing{err}
	}
	return fmt.Errorf("%s: %w", what, err)
}

// notMissing hides an error from errors.Is, and still shows a tracker's refusal to errors.As.
type notMissing struct{ error }

func (e notMissing) As(target any) bool { return errors.As(e.error, target) }

// IsRefusal reports whether a tracker refused with one of the statuses, and not for a rate limit.
func IsRefusal(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*StatusError](err)
	return ok && refusal.Until.IsZero() && slices.Contains(statuses, refusal.Status)
}
