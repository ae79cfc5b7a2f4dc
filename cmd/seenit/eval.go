package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/replay"
	"github.com/seenit-kb/seenit/store"
)

// replayFlags are what eval and fit have in common.
type replayFlags struct {
	links      []string
	maxQueries int
}

func (f *replayFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.links, "links", nil, "a CSV file of duplicate pairs, beside the links in the reports; may be repeated")
	cmd.Flags().IntVar(&f.maxQueries, "max-queries", 1000, "the most duplicates to ask about")
}

func (a *app) replay(ctx context.Context, f *replayFlags, forFitting bool) (trials []replay.Trial, err error) {
	if f.maxQueries < 1 {
		return nil, errors.New("--max-queries must be at least 1")
	}
	options := replay.Options{MaxQueries: f.maxQueries, ForFitting: forFitting, Log: a.logger()}
	for _, path := range f.links {
		links, err := parseFile(a, path, replay.ParseLinks)
		if err != nil {
			return nil, err
		}
		options.Links = append(options.Links, links...)
	}
	if a.terminals.stderr {
		fmt.Fprint(a.stderr, "Reading the history…")
		options.OnProgress = func(done, total int) { fmt.Fprintf(a.stderr, "\r\x1b[KReplaying: %d of %d", done, total) }
		defer fmt.Fprint(a.stderr, "\r\x1b[K")
	}
	err = a.withStore(ctx, func(s *store.Store) error {
		trials, err = replay.Run(ctx, s, options)
		return err
	})
	return trials, err
}

func (a *app) evalCommand() *cobra.Command {
	var (
		flags   replayFlags
		weights string
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "eval",
		Short: "Measure Seenit on your own duplicates",
		Long: "Eval replays the knowledge base's history in a scratch copy, and asks about each duplicate just before it was\n" +
			"filed. It prints how often the earlier report was found, and how often a new bug was wrongly called known.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			model, err := index.ModelIn(a.dataDir)
			if weights != "" {
				model, err = parseFile(a, weights, rank.ParseModel)
			}
			if err != nil {
				return err
			}
			trials, err := a.replay(cmd.Context(), &flags, false)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(a.stdout).Encode(replay.Summarise(trials, model))
			}
			return printFigures(a.stdout, replay.Summarise(trials, model))
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&weights, "weights", "", "rank with the weights in this file, as fit prints them")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON")
	return cmd
}

func printFigures(out io.Writer, f replay.Figures) error {
	rate := func(s replay.Share) string {
		if s.Of == 0 {
			return "-"
		}
		return fmt.Sprintf("%.1f%%", 100*s.Rate())
	}
	w := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	fmt.Fprintln(w, "Asked with\tDuplicates\tTop-1\tTop-10\tKnown and right")
	row := func(name string, r replay.Recall) {
		fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\n", name, r.Top1.Of, rate(r.Top1), rate(r.Top10), rate(r.KnownAndRight))
	}
	row("the log alone", f.Paste)
	row("the whole report", f.Report)
	fmt.Fprintf(w, "\nFalse alarms: %s (%d of %d logs of bugs with no duplicate link were called known)\n\n",
		rate(f.FalseAlarms), f.FalseAlarms.Count, f.FalseAlarms.Of)
	fmt.Fprintln(w, "Confidence\tLogs\tMean\tBest match right")
	for _, b := range f.Calibration {
		if b.Right.Of > 0 {
			fmt.Fprintf(w, "%.1f to %.1f\t%d\t%.1f%%\t%s\n", b.From, b.To, b.Right.Of, 100*b.Mean, rate(b.Right))
		}
	}
	return w.Flush()
}
