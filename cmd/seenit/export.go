package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/seeds/native"
	"github.com/seenit-kb/seenit/store"
)

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export",
		Short: "Print every report as JSON Lines",
		Long:  "Export prints every report with its history. A server may run meanwhile, and the data folder may be full or read-only.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.export(cmd.Context()) },
	}
}

func (a *app) export(ctx context.Context) error {
	if a.database != "" || a.lacksStore() {
		return a.withStore(ctx, func(s *store.Store) error { return native.Write(a.stdout, s.Reports(ctx)) })
	}
	if err := a.tryUpgrade(ctx); err != nil {
		return err
	}
	source, err := store.OpenReadOnly(ctx, a.dataDir)
	if err != nil {
		return err
	}
	return errors.Join(native.Write(a.stdout, source.Reports(ctx)), source.Close())
}

// tryUpgrade upgrades a data folder that needs it. If that fails, the folder can still be exported.
func (a *app) tryUpgrade(ctx context.Context) error {
	source, err := store.OpenReadOnly(ctx, a.dataDir)
	if err != nil {
		return err
	}
	if err := source.Close(); err != nil || !source.Upgradable() {
		return err
	}
	err = a.withStore(ctx, func(*store.Store) error { return nil })
	if err != nil && ctx.Err() == nil {
		a.printError("the export is redacted by this release's rules, but the database could not be upgraded: " + err.Error())
	}
	return ctx.Err()
}
