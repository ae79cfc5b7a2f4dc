package embedded

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/index/scorch/mergeplan"
	bleveindex "github.com/blevesearch/bleve_index_api"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

const (
	checkpointKey = "position"
	pauseOnError  = "pause"
)

// bleve tries a failed write again at once, which on a full disk keeps a core busy.
func init() {
	scorch.RegistryAsyncErrorCallbacks[pauseOnError] = func(error, string) { time.Sleep(250 * time.Millisecond) }
}

func settings() map[string]any {
	// bleve merges a segment below the floor again and again. Its own floor is above the size of a full batch.
	merging := struct{ FloorSegmentSize int }{500}
	return map[string]any{"bolt_timeout": "5s", "asyncErrorCallbackName": pauseOnError, "scorchMergePlanOptions": merging}
}

// folder is one bleve index on disk.
type folder struct {
	path string
	// mu is read-locked to use index, and write-locked to close it. While it is closed, closedErr says why.
	mu        sync.RWMutex
	index     bleve.Index
	closedErr error
	// cache is that of the last search.
	cache atomic.Pointer[cache]
}

func createFolder(path string) (*folder, error) {
	// Documents come with their fields made, so the mapping is never consulted.
	index, err := bleve.NewUsing(path, bleve.NewIndexMapping(), scorch.Name, scorch.Name, settings())
	if err != nil {
		return nil, err
	}
	return &folder{path: path, index: index}, nil
}

func openFolder(path string) (*folder, error) {
	f := &folder{path: path}
	if err := f.reopen(); err != nil {
		return nil, err
	}
	return f, nil
}

// build describes the index, or returns nil if f is nil or could not be opened again.
func (f *folder) build() (*engine.Build, error) {
	if f == nil {
		return nil, nil
	}
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.closedErr != nil {
		return nil, nil
	}
	checkpoint, err := f.index.GetInternal([]byte(checkpointKey))
	return &engine.Build{Name: f.path, Checkpoint: store.Checkpoint(checkpoint)}, err
}

// close waits for the open snapshots. f may be nil.
func (f *folder) close() error {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.closeLocked()
}

func (f *folder) closeLocked() (err error) {
	if f.index != nil {
		err = f.index.Close()
	}
	f.index, f.closedErr = nil, bleve.ErrorIndexClosed
	f.cache.Store(nil)
	return err
}

// advanced returns bleve's low-level index. The caller holds mu.
func (f *folder) advanced() (bleveindex.Index, error) {
	if f.closedErr != nil {
		return nil, f.closedErr
	}
	return f.index.Advanced()
}

// compact merges the index into one segment. Closing the index interrupts it.
func (f *folder) compact(ctx context.Context) error {
	f.mu.RLock()
	advanced, err := f.advanced()
	f.mu.RUnlock()
	if segments, ok := advanced.(*scorch.Scorch); ok {
		return segments.ForceMerge(ctx, &mergeplan.SingleSegmentMergePlanOptions)
	}
	return err
}

// reopen verifies the index on the disk, and opens it.
func (f *folder) reopen() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	_ = f.closeLocked() // what matters is whether it opens
	f.closedErr = verify(f.path)
	if f.closedErr != nil {
		return f.closedErr
	}
	index, err := bleve.OpenUsing(f.path, settings())
	if err == nil { // else index is an interface that holds a nil pointer
		f.index = index
	}
	f.closedErr = err
	return err
}

// write applies a batch atomically and durably.
func (f *folder) write(b *engine.Batch) error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.closedErr != nil {
		return f.closedErr
	}
	batch := f.index.NewBatch()
	var err error
	for i := range b.Documents {
		err = errors.Join(err, batch.IndexAdvanced(documentOf(&b.Documents[i])))
	}
	for _, num := range b.Deleted {
		batch.Delete(documentID(num))
	}
	batch.SetInternal([]byte(checkpointKey), []byte(b.Checkpoint))
	if err != nil {
		return err
	}
	return f.index.Batch(batch)
}
