// Command fitorder fits the weights by which failures are ordered, on logs whose cause is labelled.
//
//	go run ./cmd/fitorder index/extract/testdata logs.jsonl.gz... > weights.txt
//
// It prints the weights. On standard error it says how often the first failure is right when each
// repository is left out of the fit in turn.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

func main() {
	if err := run(context.Background(), os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "fitorder:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, paths []string, stdout, stderr io.Writer) error {
	if len(paths) == 0 {
		return errors.New("name folders of fixtures, or files of labelled logs")
	}
	var logs []*labelledLog
	for _, path := range paths {
		more, err := load(ctx, path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		logs = append(logs, more...)
	}
	if err := leaveOneOut(ctx, logs); err != nil {
		return err
	}
	for _, path := range paths {
		fmt.Fprintln(stderr, summarise(logs, path))
	}
	_, err := fmt.Fprintf(stdout, "# Fitted by cmd/fitorder on %d logs.\n%s", len(logs), fit(logs))
	return err
}
