package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/seenit-kb/seenit/index/follow"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views/words"
)

func (a *app) redactCommand() *cobra.Command {
	return group("redact", "Add patterns for secrets, and remove them from what is stored",
		a.storeCommand("add PATTERN", "Hide what an RE2 pattern, or its groups, match from now on; - reads it from standard input", 1, a.addSecretPattern),
		a.storeCommand("list", "List the patterns", 0, a.listSecretPatterns),
		a.storeCommand("remove NUMBER", "Remove a pattern; what it hid stays hidden", 1, a.removeSecretPattern),
		a.storeCommand("apply", "Redact all that is stored again, which cannot be undone", 0, a.redactAgain),
	)
}

func (a *app) addSecretPattern(ctx context.Context, s *store.Store, args []string) error {
	expression := args[0]
	if expression == "-" {
		read, err := io.ReadAll(io.LimitReader(a.stdin, 1<<20))
		if err != nil {
			return err
		}
		expression = strings.TrimRight(string(read), "\r\n")
	}
	p, err := s.AddSecretPattern(ctx, expression)
	if err != nil {
		return err
	}
	kept := "It is one exact text, so only a fingerprint of it is stored."
	if p.Fingerprint == "" {
		kept = `It is stored as written. If it spells out a secret, remove it and add the exact text between \Q and \E.`
	}
	fmt.Fprintf(a.stdout, "Pattern %d added. %s\nRun 'seenit redact apply' to redact what is stored already.\n", p.Num, kept)
	return nil
}

func (a *app) listSecretPatterns(ctx context.Context, s *store.Store, _ []string) error {
	patterns, err := s.SecretPatterns(ctx)
	if err == nil && len(patterns) == 0 {
		fmt.Fprintln(a.stderr, "There are no patterns, so only the built-in rules apply.")
	}
	for _, p := range patterns {
		fmt.Fprintf(a.stdout, "%d\t%s\t%s\n", p.Num, p.Added.Format(time.DateOnly), cmp.Or(words.Printable(p.Expression), "(an exact text, which is not stored)"))
	}
	return err
}

func (a *app) removeSecretPattern(ctx context.Context, s *store.Store, args []string) error {
	num, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil {
		return errors.New("name the pattern by its number in 'seenit redact list'")
	}
	return a.confirm(s.RemoveSecretPattern(ctx, num), "Pattern %d removed.", num)
}

func (a *app) redactAgain(ctx context.Context, s *store.Store, _ []string) error {
	const maxNamed = 20
	done, err := s.RedactAgain(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Redacted %s, %s, %s and %s.\n", words.Count(done.Reports, "report"), words.Count(done.Edits, "history change"),
		words.Count(done.Pastes, "saved paste"), words.Count(done.Others, "other record"))
	if done.Rules > 0 {
		fmt.Fprintf(a.stdout, "Withdrew %s that looked for a secret.\n", words.Count(done.Rules, "rule version"))
	}
	if len(done.Named) > 0 {
		fmt.Fprintf(a.stdout, "Ids never change, so a match stays in the name of %s, which 'seenit delete' removes: %s\n",
			words.Count(len(done.Named), "report"), words.Printable(fmt.Sprint(done.Named[:min(len(done.Named), maxNamed)])))
	}
	if s.Shared() {
		fmt.Fprintln(a.stdout, "PostgreSQL keeps the old text in its files until VACUUM FULL, which locks each table while it runs, and in its\n"+
			"write-ahead log until that is recycled. Archived logs, standbys' files and older dumps are not redacted.")
		if store.Exists(a.dataDir) {
			fmt.Fprintf(a.stdout, "The SQLite database in %s is not redacted: delete it.\n", a.dataDir)
		}
	}
	if _, err := os.Stat(follow.Folder(a.dataDir)); err == nil && a.search.url != "" {
		fmt.Fprintf(a.stdout, "%s is from before OpenSearch, and is not redacted: delete it.\n", follow.Folder(a.dataDir))
	}
	for _, kept := range store.KeptByRestore(a.dataDir) {
		fmt.Fprintf(a.stdout, "%s is not redacted: delete it, and any older backup.\n", kept)
	}
	err = a.rebuild(ctx, s) // the old index holds the old words
	if done.Damaged > 0 {
		err = errors.Join(err, fmt.Errorf("could not redact %s: run 'seenit check'", words.Count(done.Damaged, "damaged record")))
	}
	return err
}
