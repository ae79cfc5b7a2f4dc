package extract

import (
	"context"
	"fmt"
	"iter"
	"runtime"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var cleaner = logtext.NewCleaner(dialect.Hints())

// StripPrefix splits a line into what loggers and CI systems put before it, and the rest with its indentation.
func StripPrefix(line string) (logtext.Prefix, string) { return cleaner.StripPrefix(line) }

// scanSection yields the windows of a section, with their failures read and signed.
func scanSection(s logtext.Section, yield func(*window) bool) {
	var signer signature.Signer
	for lines := range cleaner.Windows(s) {
		if !yield(readWindow(lines, &signer)) {
			return
		}
	}
}

// scanned yields the windows of a text in order. The sections of a long text are scanned in parallel,
// on at most four cores, because each holds some windows in memory.
func scanned(ctx context.Context, whole logtext.Section) iter.Seq[*window] {
	return func(yield func(*window) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		const maxCores = 4
		var running []chan *window
		drainFirst := func() bool {
			for w := range running[0] {
				if !yield(w) {
					return false
				}
			}
			running = running[1:]
			return ctx.Err() == nil
		}
		for s := range cleaner.Sections(whole.Text) {
			s.Number += whole.Number - 1
			if len(s.Text) == len(whole.Text) { // nearly always
				scanSection(s, yield)
				return
			}
			running = append(running, scanInBackground(ctx, s))
			if len(running) > min(runtime.GOMAXPROCS(0), maxCores) && !drainFirst() {
				return
			}
		}
		for len(running) > 0 {
			if !drainFirst() {
				return
			}
		}
	}
}

// scanInBackground scans a section in a goroutine. It sends a panic as an error, since no caller could
// recover from it.
func scanInBackground(ctx context.Context, s logtext.Section) chan *window {
	out := make(chan *window, 2)
	send := func(w *window) bool {
		select {
		case out <- w:
			return true
		case <-ctx.Done():
			return false
		}
	}
	go func() {
		defer close(out)
		defer func() {
			if cause := recover(); cause != nil {
				send(&window{err: fmt.Errorf("reading from line %d: panic: %v", s.Number, cause)})
			}
		}()
		scanSection(s, send)
	}()
	return out
}
