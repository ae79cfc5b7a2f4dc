package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/views"
)

func (a *app) syncCommand() *cobra.Command {
	var reread bool
	cmd := &cobra.Command{
		Use:   "sync [NAME...]",
		Short: "Pull what has changed in the sources",
		Long: "Sync pulls the named sources, or all. Once a day it also reads every bug again, and withdraws what was hidden or deleted. " +
			"One that is interrupted or fails goes on where it stopped. The exit status is 1 if any failed, or left a warning.",
		RunE: a.onStore(func(ctx context.Context, s *store.Store, names []string) error { return a.sync(ctx, s, names, reread) }),
	}
	cmd.Flags().BoolVar(&reread, "reread", false, "read every bug again now")
	return cmd
}

// syncRun is how the sync of one source went.
type syncRun struct {
	name     string
	progress store.SyncProgress
	err      error
}

// sync runs the sources side by side, so that a long one holds up no other.
func (a *app) sync(ctx context.Context, s *store.Store, names []string, reread bool) (failed error) {
	if len(names) == 0 {
		sources, err := s.Sources(ctx)
		if err != nil {
			return err
		}
		names = lists.Map(sources, func(src *store.Source) string { return src.Name })
	}
	if len(names) == 0 {
		return errors.New("there is no source: add one with 'seenit source add'")
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	runs := make([]syncRun, len(names))
	var running sync.WaitGroup
	for i, name := range names {
		run := &runs[i]
		run.name = name
		running.Go(func() {
			if reread {
				run.err = s.WantReread(ctx, name)
			}
			if run.err == nil {
				run.progress, run.err = seeds.Sync(ctx, s, name)
			}
		})
	}
	running.Wait()
	for i := range runs {
		if !a.reportSync(ctx, s, &runs[i]) {
			failed = errReported
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return failed
}

// reportSync prints how a run went, and reports whether all is well.
func (a *app) reportSync(ctx context.Context, s *store.Store, run *syncRun) bool {
	for _, problem := range run.progress.Problems {
		a.printError(run.name + ": " + problem.String())
	}
	ran := !run.progress.Started.IsZero()
	if ran {
		fmt.Fprintf(a.stdout, "%s: %s\n", run.name, views.SyncCounts(&run.progress))
	}
	if ctx.Err() != nil {
		return false
	}
	if run.err != nil {
		a.printError(run.name + ": " + run.err.Error())
	}
	if !ran {
		return false
	}
	src, err := sourceState(ctx, s, run.name)
	if err != nil {
		a.printError(run.name + ": " + err.Error())
		return false
	}
	for _, line := range warningLines(&src) {
		a.printError(line)
	}
	return run.err == nil && len(src.Warnings) == 0
}
