// Package index follows the store, derives each report's failures and outcome,
// and answers a paste with the reports that match it, ranked and explained.
package index

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/index/terms"
	"github.com/seenit-kb/seenit/store"
)

// version must rise with any change to what is derived from a report: failures,
// signatures, outcomes, terms or profiles. The index is then built anew.
const version = 6

// ErrBusy is returned by Open while another process has the index.
var ErrBusy = errors.New("another process has the index open")

// Index answers questions about the reports in a store.
type Index struct {
	// Model ranks the candidates. It may be replaced before the first question.
	Model *rank.Model
	// KeepSightings is how long they are kept; with 0, pastes leave none. It may be set likewise.
	KeepSightings time.Duration

	store  *store.Store
	engine engine.Engine
	// place is where the engine keeps the index. With movable, that may be another than the database recorded.
	place   store.Place
	movable atomic.Bool
	// shared is set if other processes use the engine too. Else lock keeps them from it.
	shared bool
	lock   *flock.Flock
	log    *slog.Logger

	// position is the last change that can be matched, and target the last that
	// was stored when the index was opened.
	position atomic.Int64
	target   atomic.Int64
	// groups are the duplicate groups that were last read.
	groups atomic.Pointer[duplicateGroups]
	// away holds why the engine did not answer when it was last observed.
	away atomic.Pointer[error]
	// failure is why indexing last failed, stopped is set once Follow is to end, and
	// stuckAt is the position from which AwaitBriefly last waited in vain.
	failure atomic.Pointer[error]
	stopped atomic.Bool
	stuckAt atomic.Pointer[int64]
	// following lets one goroutine at a time apply changes, and wake hurries Follow.
	following sync.Mutex
	wake      chan struct{}
	// discarded says what was wrong with the last index that was given up. following guards it.
	discarded error
	// splitters are idle, and remember the words of earlier questions.
	splitters chan *terms.Splitter
	// learning guards learnt, the lessons as they were last read.
	learning  sync.Mutex
	learnt    *lessons
	sightings *store.SightingQueue
	searches  *searchLimits
}

// ModelIn returns the ranking weights that a data folder has, or else the built-in ones.
func ModelIn(dir string) (*rank.Model, error) {
	path := filepath.Join(dir, store.WeightsFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return rank.DefaultModel(), nil
	}
	if err != nil {
		return nil, err
	}
	model, err := rank.ParseModel(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

// Close releases the index. Follow must have returned.
func (ix *Index) Close() error {
	ix.saveSightings(context.Background())
	var err error
	if ix.engine != nil {
		err = ix.engine.Close()
	}
	if ix.lock != nil {
		err = errors.Join(err, ix.lock.Close())
	}
	return err
}

func (ix *Index) takeSplitter() *terms.Splitter {
	select {
	case splitter := <-ix.splitters:
		return splitter
	default:
		return new(terms.Splitter)
	}
}

func (ix *Index) returnSplitter(splitter *terms.Splitter) {
	splitter.Trim()
	select {
	case ix.splitters <- splitter:
	default:
	}
}
