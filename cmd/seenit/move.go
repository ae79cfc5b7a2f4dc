package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views/words"
)

func (a *app) moveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "move --database URL",
		Short: "Move the knowledge base from the data folder to PostgreSQL",
		Long: "Move copies all that is stored, accounts and history included, to an empty PostgreSQL database, and verifies the counts.\n" +
			"If it fails, it has copied nothing. No server may run on the data folder, whose files stay as they are.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.database == "" {
				return errors.New("say where to with --database postgres://USER@HOST/DATABASE")
			}
			counts, err := store.Move(cmd.Context(), a.dataDir, a.database, a.secretKey())
			if err != nil {
				return err
			}
			rows := [][]string{{"TABLE", "ROWS"}}
			for _, table := range counts {
				rows = append(rows, []string{table.Name, words.Number(table.Count)})
			}
			if err := a.table(rows...); err != nil {
				return err
			}
			fmt.Fprintln(a.stdout, "Moved. Both databases have these counts. Give --database to every command from now on; the index is built anew at the first start.")
			weights := filepath.Join(a.dataDir, store.WeightsFile)
			if _, err := os.Stat(weights); err == nil {
				fmt.Fprintf(a.stdout, "%s is not in the database: copy it to the data folder of each replica.\n", weights)
			}
			return a.withStore(cmd.Context(), func(s *store.Store) error { return a.adviseOnKey(cmd.Context(), s) })
		},
	}
}

// adviseOnKey says what the replicas need to open the sources' secrets.
func (a *app) adviseOnKey(ctx context.Context, s *store.Store) error {
	if a.keyLocation() == store.KeyVariable {
		fmt.Fprintf(a.stdout, "Give every replica and command the same %s as this one had.\n", store.KeyVariable)
	} else if _, err := os.Stat(a.keyLocation()); err == nil {
		fmt.Fprintf(a.stdout, "The key to the sources' secrets is not in the database: set %s to the text of %s for every replica and command.\n", store.KeyVariable, a.keyLocation())
	}
	lost, err := s.SecretFaults(ctx)
	a.printLost(lost)
	return err
}
