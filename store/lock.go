package store

import (
	"context"
	"fmt"
	"sync"
)

// Hold takes a job's lock until release is called, or returns an ErrConflict if any process, including
// this one, has it. A process that dies releases its locks. held is cancelled with ctx, on release,
// and when the lock is lost, in which case its cause says why.
func (s *Store) Hold(ctx context.Context, job string) (held context.Context, release func(), err error) {
	held, end := context.WithCancelCause(ctx)
	unlock, err := s.dialect.lock(ctx, job, func(cause error) { end(fmt.Errorf("the lock on %s was lost: %w", job, cause)) })
	if err == nil && unlock == nil {
		err = fmt.Errorf("%w: %s is running already", ErrConflict, job)
	}
	if err != nil {
		end(err)
		return nil, nil, err
	}
	return held, sync.OnceFunc(func() {
		end(nil)
		unlock()
	}), nil
}

// Exclusively runs fn while it holds the lock of a job.
func (s *Store) Exclusively(ctx context.Context, job string, fn func(context.Context) error) error {
	held, release, err := s.Hold(ctx, job)
	if err != nil {
		return err
	}
	defer release()
	err = fn(held)
	if err != nil && held.Err() != nil && ctx.Err() == nil {
		return context.Cause(held)
	}
	return err
}
