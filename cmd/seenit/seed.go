package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/store"
)

func (a *app) seedCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "seed",
		Short: "Load the built-in known issues",
		Long:  "Seed loads well-known failures, with general advice, into the tracker \"starter\". Changes that people made to them stay.",
		Args:  cobra.NoArgs,
		RunE: a.onStore(func(ctx context.Context, s *store.Store, _ []string) error {
			seeded, err := seeds.Seed(ctx, s, true)
			return a.confirm(err, "Built-in known issues: %d added, %d updated, %d unchanged", seeded.Added, seeded.Updated, seeded.Unchanged)
		}),
	}
}
