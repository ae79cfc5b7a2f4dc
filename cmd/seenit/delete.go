package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/views/words"
)

// keysIn returns the reports that a tracker and its ids name or, without ids, the tracker.
func keysIn(args []string) []store.Key {
	if len(args) == 1 {
		return []store.Key{{Tracker: args[0]}}
	}
	return lists.Map(args[1:], func(id string) store.Key { return store.Key{Tracker: args[0], ID: id} })
}

func (a *app) deleteCommand() *cobra.Command {
	var d deletion
	cmd := &cobra.Command{
		Use:   "delete TRACKER (ID... | --all)",
		Short: "Delete reports, or a whole tracker",
		Long: "Delete removes reports, and keeps them out of syncs until 'seenit undelete' or an admin's import.\n" +
			"What people wrote about them is kept for that day, unless --history is given.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || d.all != (len(args) == 1) {
				return errors.New("name a tracker, and then either its reports' ids or --all")
			}
			return nil
		},
		RunE: a.onStore(func(ctx context.Context, s *store.Store, args []string) (err error) {
			for _, key := range keysIn(args) {
				err = errors.Join(err, d.delete(ctx, s, key))
			}
			fmt.Fprint(a.stdout, d.summary())
			return err
		}),
	}
	cmd.Flags().BoolVar(&d.all, "all", false, "delete every report of the tracker")
	cmd.Flags().BoolVar(&d.history, "history", false, "also delete their notes, rules and history, for good")
	return cmd
}

// deletion is one run of the delete command.
type deletion struct {
	all, history bool
	reports      int
	// kept and gone count the edits that were kept, and those that were deleted.
	kept, gone store.EditCounts
}

func (d *deletion) delete(ctx context.Context, s *store.Store, key store.Key) error {
	count, written, err := s.Delete(ctx, store.Deletion{Key: key, WholeTracker: d.all, History: d.history})
	if err != nil {
		return err
	}
	d.reports += count
	if d.history || key == store.HintsKey {
		d.gone.Add(written)
	} else {
		d.kept.Add(written)
	}
	return nil
}

func (d *deletion) summary() string {
	summary := words.Count(d.reports, "report") + " deleted\n"
	if d.kept.Changes > 0 {
		summary += "Kept in case of a return: " + views.EditSummary(d.kept) + ".\n"
	}
	if d.gone.Changes > 0 {
		summary += "Deleted too: " + views.EditSummary(d.gone) + ".\n"
	}
	return summary
}

func (a *app) undeleteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "undelete TRACKER [ID...]",
		Short: "Allow deleted reports, or a deleted tracker, back",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.onStore(func(ctx context.Context, s *store.Store, args []string) error {
			for _, key := range keysIn(args) {
				if err := s.Undelete(ctx, key); err != nil {
					return err
				}
			}
			fmt.Fprintln(a.stdout, "Allowed back. The next sync or import brings the text, and what people wrote returns with it.")
			return nil
		}),
	}
}
