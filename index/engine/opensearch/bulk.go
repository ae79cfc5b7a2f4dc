package opensearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// operation is one item of a bulk request, or of its reply.
type operation[T any] struct {
	Index  *T `json:"index,omitempty"`
	Delete *T `json:"delete,omitempty"`
}

// versioned gives a document a version, so that OpenSearch refuses a stalled replica's
// writes after another has taken over.
type versioned struct {
	ID          string `json:"_id"`
	Version     int64  `json:"version"`
	VersionType string `json:"version_type"`
}

type outcome struct {
	Status int    `json:"status"`
	Error  *cause `json:"error"`
}

// Apply implements engine.Engine.
func (e *Engine) Apply(ctx context.Context, to *engine.Build, b *engine.Batch) error {
	const maxRequest = 8 << 20
	address := func(num store.Num) *versioned {
		return &versioned{strconv.FormatInt(int64(num), 10), b.Checkpoint.Position(), "external_gte"}
	}
	items := lists.Map(b.Deleted, func(num store.Num) []byte { return line(operation[versioned]{Delete: address(num)}) })
	for i := range b.Documents {
		d := &b.Documents[i]
		items = append(items, append(line(operation[versioned]{Index: address(d.Num)}), line(documentOf(d))...))
	}
	for len(items) > 0 {
		n := 0
		for size := 0; n < len(items) && size < maxRequest; n++ {
			size += len(items[n])
		}
		if err := e.bulkWithRetry(ctx, to.Name, items[:n]); err != nil {
			return err
		}
		items = items[n:]
	}
	if _, err := e.requireAlias(ctx, to.Name); err != nil {
		return err
	}
	// The refresh makes the checkpoint visible together with the documents that it covers.
	path := fmt.Sprintf("/%s/_doc/%s?refresh=true", to.Name, markerID)
	if position := b.Checkpoint.Position(); position > 0 { // only a reset to the start may move the checkpoint back
		path += fmt.Sprintf("&version=%d&version_type=external_gte", position)
	}
	_, err := call[acknowledged](ctx, e.client, request{http.MethodPut, path, line(marker{b.Checkpoint}), longTimeout})
	if r, refused := errors.AsType[*responseError](err); refused && r.Status == http.StatusConflict {
		return fmt.Errorf("%w: another replica has moved the index on", store.ErrConflict)
	}
	return err
}

// bulkWithRetry sends items, and retries the rejected ones with backoff. If some are still rejected it
// fails, so the checkpoint does not move and the batch is sent again later.
func (e *Engine) bulkWithRetry(ctx context.Context, index string, items [][]byte) error {
	const firstPause, lastPause = 50 * time.Millisecond, time.Second
	for pause := firstPause; ; pause *= 2 {
		rejected, why, err := e.bulk(ctx, index, items)
		if err != nil || len(rejected) == 0 {
			return err
		}
		items = rejected
		if pause > lastPause {
			return e.unavailable(fmt.Errorf("it rejected %d of a batch's changes: %w", len(rejected), why))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (e *Engine) bulk(ctx context.Context, index string, items [][]byte) (rejected [][]byte, why *responseError, err error) {
	reply, err := call[struct {
		Items []operation[outcome] `json:"items"`
	}](ctx, e.client, request{http.MethodPost, "/" + index + "/_bulk?filter_path=items.*.status,items.*.error", slices.Concat(items...), longTimeout})
	if err != nil {
		return nil, nil, err
	}
	if len(reply.Items) != len(items) {
		return nil, nil, e.unavailable(fmt.Errorf("it answered for %d of %d changes", len(reply.Items), len(items)))
	}
	for i, item := range reply.Items {
		// A conflict means that a later change is there already.
		if o := cmp.Or(item.Index, item.Delete, &outcome{Error: &cause{}}); o.Error != nil && o.Status != http.StatusConflict {
			rejected, why = append(rejected, items[i]), &responseError{o.Status, *o.Error}
		}
	}
	return rejected, why, nil
}
