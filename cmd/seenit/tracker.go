package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/views/words"
)

func (a *app) trackerCommand() *cobra.Command {
	return group("tracker", "List the trackers that reports are filed under, give one its site, or rename it",
		a.storeCommand("list", "List the trackers", 0, a.listTrackers),
		a.storeCommand("site NAME URL", "Give the reports that have no address one on this site", 2, a.setSite),
		a.storeCommand("rename NAME NEW", "Rename a tracker, or merge it into the one with the new name", 2, a.renameTracker),
	)
}

func (a *app) listTrackers(ctx context.Context, s *store.Store, _ []string) error {
	trackers, err := s.Trackers(ctx)
	if err != nil {
		return err
	}
	rows := [][]string{{"NAME", "REPORTS", "WITHOUT ADDRESS", "SITE"}}
	for _, listed := range trackers {
		t, err := s.Tracker(ctx, listed.Name)
		if err != nil {
			return err
		}
		rows = append(rows, []string{t.Name, words.Number(t.Reports), words.Number(t.WithoutURL), string(t.Site)})
	}
	return a.table(rows...)
}

func (a *app) setSite(ctx context.Context, s *store.Store, args []string) error {
	site, err := store.ParseSite(args[1])
	if err != nil {
		return err
	}
	changed, err := s.SetSite(ctx, args[0], site)
	return a.confirm(err, "%s", views.SiteSummary(changed))
}

func (a *app) renameTracker(ctx context.Context, s *store.Store, args []string) error {
	done, err := s.RenameTracker(ctx, args[0], args[1])
	return a.confirm(err, "%s", views.RenameSummary(done))
}
