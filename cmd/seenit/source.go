package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/views/words"
	"github.com/seenit-kb/seenit/web/manage"
)

func (a *app) sourceCommand() *cobra.Command {
	return group("source", "Manage the trackers that Seenit stays in sync with",
		a.addSourceCommand(), a.setSourceCommand(), a.webhookCommand(),
		a.storeCommand("list", "List the sources, with their last runs", 0, a.listSources),
		a.storeCommand("test NAME", "Test a source's connection", 1, func(ctx context.Context, s *store.Store, args []string) error {
			src, err := s.Source(ctx, args[0])
			if err == nil {
				err = seeds.TestSource(ctx, s, src)
			}
			return a.confirm(err, "The connection works.")
		}),
		a.storeCommand("confirm NAME COUNT", "Confirm that so many of a source's bugs have vanished, and withdraw them", 2, a.confirmVanished),
		a.storeCommand("remove NAME", "Remove a source and its token; its reports stay", 1, func(ctx context.Context, s *store.Store, args []string) error {
			return s.RemoveSource(ctx, args[0])
		}),
	)
}

// sourceFlags are those that both add and set take.
type sourceFlags struct {
	options   store.SourceOptions
	withToken bool
}

func (f *sourceFlags) declare(flags *pflag.FlagSet) {
	f.options = store.DefaultSourceOptions()
	flags.BoolVar(&f.withToken, "token-stdin", false, "read a token from the terminal or standard input")
	flags.IntVar(&f.options.Minutes, "minutes", f.options.Minutes, "the time between a server's syncs; 0 for no schedule")
	flags.StringVar((*string)(&f.options.Answer), "answer", string(f.options.Answer), "whether to comment on a new bug that is a known failure: off, preview or on")
	flags.BoolVar(&f.options.NameOthers, "name-others", false, "let a comment name a report that is not from this source")
}

func (f *sourceFlags) token(a *app) (string, error) {
	if !f.withToken {
		return "", nil
	}
	return a.readSecret("Token", false)
}

func (a *app) addSourceCommand() *cobra.Command {
	var (
		src    store.Source
		common sourceFlags
	)
	cmd := a.storeCommand("add NAME KIND URL PROJECT", "Test and add a bugzilla, github, gitlab, jira or launchpad source", 4,
		func(ctx context.Context, s *store.Store, args []string) (err error) {
			src.Name, src.Kind, src.URL, src.Project, src.SourceOptions = args[0], args[1], args[2], args[3], common.options
			src.Token, err = common.token(a)
			if err == nil {
				err = seeds.AddSource(ctx, s, &src)
			}
			return a.confirm(err, "Added %s. A running server pulls its bugs into the tracker %s, as does 'seenit sync'.", src.Name, words.Printable(src.Tracker))
		})
	common.declare(cmd.Flags())
	cmd.Flags().StringVar(&src.User, "user", "", "what goes with the token: Jira Cloud's e-mail address, Launchpad's consumer key, or Bugzilla's query, header or bearer")
	cmd.Flags().StringVar(&src.Tracker, "tracker", "", "file the reports under this tracker name")
	cmd.Flags().BoolVar(&src.Private, "private", false, "also pull private bugs and comments")
	return cmd
}

func (a *app) setSourceCommand() *cobra.Command {
	var (
		common sourceFlags
		cmd    *cobra.Command
	)
	cmd = a.storeCommand("set NAME", "Change a source's token, schedule or answering", 1, func(ctx context.Context, s *store.Store, args []string) error {
		src, err := s.Source(ctx, args[0])
		if err != nil {
			return err
		}
		options, given := src.SourceOptions, cmd.Flags().Changed
		if given("minutes") {
			options.Minutes = common.options.Minutes
		}
		if given("answer") {
			options.Answer = common.options.Answer
		}
		if given("name-others") {
			options.NameOthers = common.options.NameOthers
		}
		token, err := common.token(a)
		if err != nil {
			return err
		}
		return seeds.ChangeSource(ctx, s, *src, options, token)
	})
	common.declare(cmd.Flags())
	return cmd
}

func (a *app) webhookCommand() *cobra.Command {
	var given bool
	cmd := a.storeCommand("webhook NAME", "Replace the secret of the webhook at /hooks/NAME, and print it", 1, func(ctx context.Context, s *store.Store, args []string) error {
		if given {
			secret, err := a.readSecret("Secret", false)
			if err != nil {
				return err
			}
			return s.SetHookSecret(ctx, args[0], secret)
		}
		secret, err := s.NewHookSecret(ctx, args[0])
		return a.confirm(err, "%s", secret)
	})
	cmd.Flags().BoolVar(&given, "secret-stdin", false, "read a secret that the tracker made from the terminal or standard input")
	return cmd
}

func (a *app) listSources(ctx context.Context, s *store.Store, _ []string) error {
	sources, err := s.Sources(ctx)
	if err != nil {
		return err
	}
	rows := [][]string{{"NAME", "KIND", "URL", "PROJECT", "ANSWER", "LAST RUN"}}
	var notes []string
	for _, src := range sources {
		state, err := sourceState(ctx, s, src.Name)
		if err != nil {
			return err
		}
		rows = append(rows, []string{src.Name, src.Kind, src.URL, src.Project, string(src.Answer), views.SyncSummary(src) + ". " + src.Progress.Error})
		if summary := state.RereadSummary(); summary != "" {
			notes = append(notes, src.Name+": "+summary)
		}
		notes = append(notes, warningLines(&state)...)
	}
	if err := a.table(rows...); err != nil {
		return err
	}
	if len(notes) > 0 {
		fmt.Fprintln(a.stdout)
	}
	for _, note := range notes {
		fmt.Fprintln(a.stdout, words.Printable(note))
	}
	return nil
}

func sourceState(ctx context.Context, s *store.Store, name string) (views.SourceState, error) {
	src, err := s.Source(ctx, name)
	if err != nil {
		return views.SourceState{}, err
	}
	return manage.StateOf(ctx, s, src)
}

// warningLines returns a source's warnings and troubled bugs, each after its name.
func warningLines(src *views.SourceState) []string {
	lines := lists.Map(src.Warnings, func(warning string) string { return src.Name + ": " + warning })
	for _, bug := range src.Status.Troubled {
		lines = append(lines, fmt.Sprintf("%s: bug %s: %s", src.Name, bug.ID, views.Trouble(&bug)))
	}
	if more := src.Status.Unreadable + src.Status.InDoubt() - len(src.Status.Troubled); more > 0 {
		lines = append(lines, fmt.Sprintf("%s: and %s more", src.Name, words.Number(more)))
	}
	return lines
}

func (a *app) confirmVanished(ctx context.Context, s *store.Store, args []string) error {
	count, err := strconv.Atoi(args[1])
	if err != nil {
		return fmt.Errorf("%w count %.40q: it must be the number that 'seenit source list' gives", store.ErrInvalid, args[1])
	}
	src, err := sourceState(ctx, s, args[0])
	if err != nil {
		return err
	}
	return a.confirm(seeds.Confirm(ctx, s, src.Source, count), "Withdrew %s and emptied %s. What people taught is kept.",
		words.Count(src.Status.Missing, "bug"), words.Count(src.Status.Emptied, "thread"))
}
