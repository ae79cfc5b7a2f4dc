package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views/words"
)

func (a *app) checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Verify the database, and the index against it",
		Long:  "Check reads all that is stored, and says what is wrong and what to run. The exit status is 1 if anything is.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			checkup, err := a.check(cmd.Context())
			if cmd.Context().Err() != nil {
				return cmd.Context().Err()
			}
			if err != nil { // a database that does not even open is a finding too
				checkup = &follow.Checkup{Faults: []store.Fault{{Problem: err.Error()}}}
			}
			if !asJSON {
				a.printCheckup(checkup)
			} else if err := json.NewEncoder(a.stdout).Encode(checkup); err != nil {
				return err
			}
			if len(checkup.Faults) > 0 {
				return errReported
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

func (a *app) check(ctx context.Context) (checkup *follow.Checkup, err error) {
	if a.lacksStore() {
		return nil, fmt.Errorf("there is no knowledge base in %s", a.dataDir)
	}
	err = a.withStore(ctx, func(s *store.Store) error {
		ix, server, err := a.reachIndex(ctx, s, index.Inspect)
		if err != nil {
			return err
		}
		if server != nil {
			checkup, err = server.Check(ctx)
			return err
		}
		checkup, err = ix.Follower.Check(ctx)
		return errors.Join(err, ix.Close())
	})
	return checkup, err
}

func (a *app) printCheckup(c *follow.Checkup) {
	for _, fault := range c.Faults {
		fmt.Fprintln(a.stdout, "Fault:", words.Printable(fault.Problem))
		if fault.Remedy != "" {
			fmt.Fprintln(a.stdout, "  Run:", words.Printable(fault.Remedy))
		}
	}
	if len(c.Faults) == 0 {
		fmt.Fprintf(a.stdout, "No faults. The index holds %s.\n", words.Count(c.Indexed, "report"))
		if c.Pending > 0 {
			fmt.Fprintf(a.stdout, "It has yet to take in %s.\n", words.Count(c.Pending, "change"))
		}
	}
}
