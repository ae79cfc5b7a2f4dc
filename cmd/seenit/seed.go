package main

import (
	"fmt"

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
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withStore(cmd.Context(), func(s *store.Store) error {
				seeded, err := seeds.Seed(cmd.Context(), s, true)
				if err == nil {
					fmt.Fprintf(a.stdout, "Built-in known issues: %d added, %d updated, %d unchanged\n", seeded.Added, seeded.Updated, seeded.Unchanged)
				}
				return err
			})
		},
	}
}
