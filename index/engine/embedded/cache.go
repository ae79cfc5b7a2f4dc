package embedded

import (
	"sync/atomic"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleveindex "github.com/blevesearch/bleve_index_api"
	"github.com/maypok86/otter/v2"
)

// The bounds of a cache.
const (
	maxPostingBytes = 32 << 20
	maxFrequencies  = 50_000
)

// cache holds what has been read from one state of an index. Each write and each merge makes a new state.
type cache struct {
	of          bleveindex.IndexReader
	postings    *otter.Cache[string, []hit]
	frequencies *otter.Cache[string, int]
	// nums has the number of each document's report, by internal number, or 0 until that is looked up.
	nums    []atomic.Int64
	columns atomic.Pointer[columns]
}

// cacheOf returns the cache for a reader's state of the index, which replaces that of any other state.
func (f *folder) cacheOf(reader bleveindex.IndexReader) *cache {
	if c := f.cache.Load(); c != nil && c.of == reader {
		return c
	}
	const entryBytes, hitBytes = 128, 8
	atOnce := func(evict func()) { evict() } // waking a goroutine costs more
	c := &cache{
		of: reader,
		postings: otter.Must(&otter.Options[string, []hit]{
			MaximumWeight: maxPostingBytes, Executor: atOnce,
			Weigher: func(_ string, hits []hit) uint32 { return uint32(entryBytes + hitBytes*cap(hits)) },
		}),
		frequencies: otter.Must(&otter.Options[string, int]{MaximumSize: maxFrequencies, Executor: atOnce}),
		nums:        make([]atomic.Int64, numbered(reader)),
	}
	f.cache.Store(c)
	return c
}

// numbered returns how many internal numbers are in use. Deleted documents keep theirs until a merge.
func numbered(reader bleveindex.IndexReader) (count uint64) {
	for _, segment := range reader.(*scorch.IndexSnapshot).Segments() {
		count += segment.Segment().Count()
	}
	return count
}
