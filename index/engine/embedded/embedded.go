// Package embedded is the search engine that needs no set-up: bleve, in a folder.
//
// Each index has a subfolder named vVERSION-SERIAL. Of two, the older is the live
// one and the newer the next, so one rename publishes an index.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

var errNoIndex = fmt.Errorf("%w: it has no index yet", engine.ErrUnavailable)

// Engine is the indexes in a folder. Only one process may have it open.
type Engine struct {
	dir string
	// prefix starts the names of this version's subfolders, and serial ends that of the newest.
	prefix string
	serial int
	// mu guards live and next, either of which may be nil. Only the one writer changes them.
	mu         sync.RWMutex
	live, next *folder
}

// Open verifies and opens the indexes of a version in dir, and deletes nothing. If
// the live one is missing or damaged, the engine has none until Begin.
func Open(dir string, version int) (e *Engine, damage error) {
	e = &Engine{dir: dir, prefix: fmt.Sprintf("v%d-", version)}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return e, err
	}
	var serials []int
	for _, entry := range entries {
		var serial int
		_, err := fmt.Sscanf(entry.Name(), e.prefix+"%d", &serial)
		if err == nil && e.path(serial) == filepath.Join(dir, entry.Name()) {
			serials = append(serials, serial)
		}
	}
	if len(serials) == 0 {
		return e, nil
	}
	e.serial = slices.Max(serials)
	e.live, damage = openFolder(e.path(slices.Min(serials)))
	if damage == nil && len(serials) > 1 {
		e.next, _ = openFolder(e.path(e.serial)) // Begin replaces one that a crash left incomplete
	}
	return e, damage
}

func (e *Engine) path(serial int) string {
	return filepath.Join(e.dir, fmt.Sprint(e.prefix, serial))
}

func (e *Engine) folders() (live, next *folder) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.live, e.next
}

// Builds implements engine.Engine.
func (e *Engine) Builds(context.Context) (builds engine.Builds, err error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	builds.Live, err = e.live.build()
	if builds.Live != nil && err == nil {
		builds.Next, err = e.next.build()
	}
	return builds, err
}

// Begin implements engine.Engine.
func (e *Engine) Begin(ctx context.Context) error {
	builds, err := e.Builds(ctx)
	if err != nil {
		return err
	}
	var live *folder
	if builds.Live != nil {
		live, _ = e.folders()
	}
	if err := e.keepOnly(live, nil); err != nil {
		return err
	}
	e.serial++
	created, err := createFolder(e.path(e.serial))
	if err != nil {
		return fmt.Errorf("create the search index: %w", store.WrapDiskFull(err))
	}
	if live == nil {
		return e.keepOnly(created, nil)
	}
	return e.keepOnly(live, created)
}

// Publish implements engine.Engine.
func (e *Engine) Publish(_ context.Context, build *engine.Build) error {
	next, err := e.folderOf(build)
	if err != nil {
		return err
	}
	return e.keepOnly(next, nil)
}

// Drop implements engine.Engine.
func (e *Engine) Drop(context.Context) error { return e.keepOnly(nil, nil) }

// Tidy implements engine.Engine.
func (e *Engine) Tidy(context.Context) error { return e.keepOnly(e.folders()) }

// keepOnly sets the live and next indexes, and deletes all others once their searches have ended.
func (e *Engine) keepOnly(live, next *folder) error {
	e.mu.Lock()
	before := []*folder{e.live, e.next}
	e.live, e.next = live, next
	e.mu.Unlock()
	for _, f := range before {
		if f != live && f != next {
			_ = f.close() // its files are about to go
		}
	}
	entries, err := os.ReadDir(e.dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		path := filepath.Join(e.dir, entry.Name())
		if (live == nil || path != live.path) && (next == nil || path != next.path) {
			err = errors.Join(err, e.remove(entry.Name()))
		}
	}
	return store.WrapDiskFull(err)
}

// remove renames an index before deleting it, so that a crash cannot leave a partial index under a valid name.
func (e *Engine) remove(name string) error {
	path := filepath.Join(e.dir, name)
	if strings.HasPrefix(name, e.prefix) {
		discarded := filepath.Join(e.dir, "old-"+name)
		if os.Rename(path, discarded) == nil { // on a full disk the rename may fail, so delete anyway
			path = discarded
		}
	}
	return os.RemoveAll(path)
}

func (e *Engine) folderOf(build *engine.Build) (*folder, error) {
	live, next := e.folders()
	for _, f := range []*folder{live, next} {
		if f != nil && f.path == build.Name {
			return f, nil
		}
	}
	return nil, fmt.Errorf("%w: the index %s was deleted or replaced", store.ErrConflict, build.Name)
}

// Apply implements engine.Engine.
func (e *Engine) Apply(_ context.Context, to *engine.Build, b *engine.Batch) error {
	f, err := e.folderOf(to)
	if err != nil {
		return err
	}
	if err := f.write(b); err != nil {
		// bleve closes a failed batch's segment but keeps it in the open index, where the next search or batch panics on it.
		return fmt.Errorf("update the search index: %w", store.WrapDiskFull(errors.Join(err, f.reopen())))
	}
	return nil
}

// Compact implements engine.Engine.
func (e *Engine) Compact(ctx context.Context) error {
	live, _ := e.folders()
	if live == nil {
		return nil
	}
	return live.compact(ctx)
}

// Close closes the indexes.
func (e *Engine) Close() error {
	live, next := e.folders()
	return errors.Join(live.close(), next.close())
}
