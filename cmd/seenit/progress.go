package main

import (
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/views/words"
)

// progress is an import's progress bar. It shows nothing unless standard error is a terminal.
type progress struct {
	// mu keeps the bar from being drawn into the middle of a message.
	mu      sync.Mutex
	bar     *progressbar.ProgressBar
	done    chan struct{}
	drawing sync.WaitGroup
}

func (a *app) showProgress(im *seeds.Import) *progress {
	p := &progress{done: make(chan struct{})}
	if !a.terminals.stderr {
		return p
	}
	total := im.Status().Bytes
	if total == 0 {
		total = -1 // a spinner
	}
	p.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(a.stderr), progressbar.OptionShowBytes(true),
		progressbar.OptionSetWidth(20), progressbar.OptionSetSpinnerChangeInterval(0))
	p.drawing.Go(func() {
		for {
			select {
			case <-p.done:
				return
			case <-time.After(100 * time.Millisecond):
				p.draw(im, total)
			}
		}
	})
	return p
}

// draw updates the bar. Like the other methods it ignores errors, which must not fail an import.
func (p *progress) draw(im *seeds.Import, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := im.Status()
	if total > 0 {
		status.BytesRead = min(status.BytesRead, total-1) // reading runs ahead of storing
	}
	p.bar.Describe(words.Count(status.Added+status.Updated+status.Unchanged, "report"))
	_ = p.bar.Set64(status.BytesRead)
}

// interrupt clears the bar for a message.
func (p *progress) interrupt(say func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	say()
}

func (p *progress) stop() {
	close(p.done)
	p.drawing.Wait()
	p.interrupt(func() {})
}
