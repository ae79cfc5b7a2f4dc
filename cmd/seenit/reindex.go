package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/store"
)

func (a *app) reindexCommand() *cobra.Command {
	var move bool
	cmd := &cobra.Command{
		Use:   "reindex",
		Short: "Build the index anew from the database",
		Long: "Reindex derives everything again from the stored reports, and returns when that is done. A running server\n" +
			"does the work, and answers from the old index meanwhile. Interrupting the command does not call the rebuild off.",
		Args: cobra.NoArgs,
		RunE: a.onStore(func(ctx context.Context, s *store.Store, _ []string) error { return a.reindex(ctx, s, move) }),
	}
	cmd.Flags().BoolVar(&move, "move", false, "keep the index where --search and --search-prefix say from now on; stop any server first")
	return cmd
}

func (a *app) reindex(ctx context.Context, s *store.Store, move bool) error {
	cluster, err := a.search.cluster()
	if err != nil {
		return err
	}
	err = follow.Locate(ctx, cluster, s)
	if move && errors.Is(err, follow.ErrElsewhere) {
		err = a.moveIndex(ctx, s)
	}
	if err != nil {
		return err
	}
	return a.rebuild(ctx, s)
}

func (a *app) moveIndex(ctx context.Context, s *store.Store) error {
	ix, err := a.openIndex(ctx, s, index.Open)
	if err != nil {
		return err
	}
	return errors.Join(ix.Follower.Move(ctx), ix.Close())
}

func (a *app) rebuild(ctx context.Context, s *store.Store) error {
	generation, err := s.RequestRebuild(ctx)
	if err == nil {
		err = a.awaitRebuild(ctx, s, generation)
	}
	return a.confirm(err, "The index is rebuilt.")
}

// awaitRebuild waits for the process that is indexing to build a generation, and builds it itself
// if there is none. It tolerates a short outage of the search engine.
func (a *app) awaitRebuild(ctx context.Context, s *store.Store, generation int64) (err error) {
	const pause, announceAfter, maxOutage = 100 * time.Millisecond, 20, 20 * time.Second
	var ix *index.Index
	var downSince time.Time
	for attempt := 1; ; attempt++ {
		if indexing, err := s.Indexing(ctx); err != nil || indexing.Built >= generation {
			return err
		}
		if ix == nil {
			ix, err = a.openIndex(ctx, s, index.Open)
			if err == nil {
				defer func() { err = errors.Join(err, ix.Close()) }()
			}
		}
		if ix != nil {
			err = ix.Follower.CatchUp(ctx)
		}
		switch {
		case err == nil || errors.Is(err, follow.ErrBusy):
			downSince = time.Time{}
		case !errors.Is(err, engine.ErrUnavailable):
			return err
		case downSince.IsZero():
			downSince = time.Now()
		case time.Since(downSince) > maxOutage:
			return fmt.Errorf("%w; a server or the next command finishes the rebuild once it is back", err)
		}
		if attempt == announceAfter {
			a.printWaiting(err)
		}
		if err := sleep(ctx, pause); err != nil {
			return err
		}
	}
}

func (a *app) printWaiting(cause error) {
	if errors.Is(cause, engine.ErrUnavailable) {
		fmt.Fprintln(a.stderr, "Waiting for the search engine to come back…")
	} else {
		fmt.Fprintln(a.stderr, "Waiting for the running server to rebuild the index. Its log tells of any failure…")
	}
}
