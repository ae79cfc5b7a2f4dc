package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/replay"
	"github.com/seenit-kb/seenit/store/lists"
)

func (a *app) fitCommand() *cobra.Command {
	var flags replayFlags
	cmd := &cobra.Command{
		Use:   "fit",
		Short: "Fit the ranking weights to your own duplicates",
		Long: "Fit replays each tracker's history as eval does, and prints the weights that rank its duplicates best.\n" +
			"Try them with eval --weights. To use them, save them as weights.txt in the data folder.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			const enough = 100
			trials, err := a.replay(cmd.Context(), &flags, true)
			if err != nil {
				return err
			}
			f := replay.Summarise(trials, rank.DefaultModel())
			if min(f.Paste.Top1.Of, f.FalseAlarms.Of) < enough {
				return fmt.Errorf("%d duplicates and %d other bugs have a log, and a fit takes at least %d of each",
					f.Paste.Top1.Of, f.FalseAlarms.Of, enough)
			}
			examples := lists.Map(trials, func(t replay.Trial) rank.Example { return t.Example })
			_, err = fmt.Fprintf(a.stdout, "# Fitted by seenit fit on %d duplicates, %d of them with a log, and %d new bugs.\n%s",
				f.Report.Top1.Of, f.Paste.Top1.Of, f.FalseAlarms.Of, rank.Fit(examples))
			return err
		},
	}
	flags.addTo(cmd)
	return cmd
}
