package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views/words"
)

func (a *app) backupCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Write the knowledge base to one file",
		Long: "Backup copies the database as it is at one moment, with " + store.WeightsFile + " if there is one. A server may run meanwhile,\n" +
			"and the data folder may be full or read-only. The key that seals the sources' secrets is not in the backup.",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.database != "" {
				return errors.New("backup copies only SQLite: back up PostgreSQL with 'pg_dump --format custom --file FILE URL'")
			}
			file := args[0]
			if info, err := os.Stat(file); file == "-" || (err == nil && !info.Mode().IsRegular()) {
				return fmt.Errorf("%s is not a file: name the file to write", file)
			} else if err == nil && !force {
				return fmt.Errorf("%s exists: --force replaces it", file)
			}
			archive, err := store.Backup(cmd.Context(), a.dataDir, file, a.secretKey())
			if err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "Backed up %s to %s.\n", contentsOf(archive), file)
			if archive.Sealed {
				fmt.Fprintf(a.stdout, "The sources' secrets are sealed in it. Keep a copy of the key, %s, in another place.\n", a.keyLocation())
			}
			if len(archive.Lost) > 0 {
				fmt.Fprintln(a.stdout, "No key here opens these in the backup, which has no secret in clear. After a restore, enter them again:")
			}
			for _, lost := range archive.Lost {
				fmt.Fprintln(a.stdout, " ", words.Printable(lost.Remedy))
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace FILE if it exists")
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in the data folder",
		Long:  "Restore verifies a backup and makes it the knowledge base. No server may run on the data folder.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.database != "" {
				return errors.New("restore is only for SQLite: restore what pg_dump wrote with pg_restore, or restore a Seenit backup without --database and run 'seenit move'")
			}
			archive, kept, err := store.Restore(cmd.Context(), a.dataDir, args[0], force, a.secretKey())
			if errors.Is(err, store.ErrConflict) {
				return fmt.Errorf("%s already has a database: --force replaces it, and keeps the old one beside it", a.dataDir)
			}
			if err == nil {
				fmt.Fprintf(a.stdout, "Restored %s. Accounts, tokens and patterns for secrets are as they were then.\n", contentsOf(archive))
				a.printLost(archive.Lost)
			}
			if kept != "" {
				fmt.Fprintln(a.stdout, "The old database is kept as", kept)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace the database that is there, and keep it under another name")
	return cmd
}

// keyLocation says where the key that seals the sources' secrets is.
func (a *app) keyLocation() string {
	if a.getenv(store.KeyVariable) != "" {
		return store.KeyVariable
	}
	return filepath.Join(a.dataDir, store.KeyFile)
}

func (a *app) printLost(secrets []store.Fault) {
	for _, lost := range secrets {
		fmt.Fprintf(a.stdout, "To do: %s\n  Run: %s\n", words.Printable(lost.Problem), words.Printable(lost.Remedy))
	}
}

func contentsOf(archive store.Archive) string {
	contents := words.Count(archive.Reports, "report")
	if archive.Weights {
		contents += " and " + store.WeightsFile
	}
	return contents
}
