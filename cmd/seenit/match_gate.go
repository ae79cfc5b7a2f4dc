package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/batch"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/views/words"
)

// exitStatus is the status of a command that succeeded and reports its finding that way.
type exitStatus int

// Neither is 0, so that a script that passes one on cannot turn a red job green.
const (
	notKnown   exitStatus = 3
	onlyFlakes exitStatus = 4
)

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// gate turns the answers of a run into its exit status.
type gate struct {
	failOn    choice
	flakes    bool
	retryList string

	// unknown is set by a log that is not known, and hasNonFlake by one with a failure that is not a flake.
	unknown, hasNonFlake bool
	// retries holds the lines of the retry list, and listed the same as a set.
	retries []string
	listed  map[string]bool
}

func newGate() gate {
	return gate{failOn: choice{"never", []string{"never", "new"}}, listed: map[string]bool{}}
}

func (g *gate) declare(flags *pflag.FlagSet) {
	flags.Var(&g.failOn, "fail-on", "with new, exit 3 if any log, failed test or stack trace is new or only similar")
	flags.BoolVar(&g.flakes, "flakes", false, "exit 4 if every failure is a known flake")
	flags.StringVar(&g.retryList, "retry-list", "", "as --flakes, and write what to retry to this file: file, suite and test, between tabs")
}

func (g *gate) add(name batch.LogName, a *answer.Answer) {
	g.unknown = g.unknown || !isKnown(name, a)
	line := words.Printable(name.File) + "\t" + words.Printable(name.Suite) + "\t" + words.Printable(name.Test) + "\n"
	if !a.OnlyFlakes() {
		g.hasNonFlake = true
	} else if !g.listed[line] {
		g.retries, g.listed[line] = append(g.retries, line), true
	}
}

// isKnown reports whether a log may pass --fail-on new. Its verdict is that of its likeliest cause,
// which explains the error lines around it, but not another failed test.
func isKnown(name batch.LogName, a *answer.Answer) bool {
	if a.Verdict == rank.NoFailure {
		return !name.IsTest() // a test that failed for no reason that can be read is not a known failure
	}
	return a.Verdict == rank.Known && !slices.ContainsFunc(a.Failures, func(f answer.Failure) bool { return f.Verdict != rank.Known && f.Dialect == "test" })
}

// close returns how the command ends. complete says whether every log was answered.
func (g *gate) close(complete bool) error {
	if g.hasNonFlake || !complete {
		g.retries = nil
	}
	if g.retryList != "" {
		if err := os.WriteFile(g.retryList, []byte(strings.Join(g.retries, "")), 0o666); err != nil {
			return fmt.Errorf("--retry-list: %w", err)
		}
	}
	switch {
	case !complete:
		return errReported
	case g.unknown && g.failOn.value == "new":
		return notKnown
	case len(g.retries) > 0 && (g.flakes || g.retryList != ""):
		return onlyFlakes
	}
	return nil
}
