package store

import (
	"bytes"
	"slices"
	"sync"
)

// plainBuffers hold a report's JSON for as long as LacksDigits reads it.
var plainBuffers = sync.Pool{New: func() any { return new([]byte) }}

// LacksDigits reports whether any of the runs of digits is absent from the changed report. JSON never escapes a
// digit, so it searches the raw JSON, which is several times faster than decoding.
func (c Change) LacksDigits(runs []string) bool {
	if len(runs) == 0 {
		return false
	}
	buffer := plainBuffers.Get().(*[]byte)
	defer plainBuffers.Put(buffer)
	plain, err := decompressor.DecodeAll(c.content, (*buffer)[:0])
	if err != nil { // Change.Report returns this error
		return false
	}
	*buffer = plain
	return slices.ContainsFunc(runs, func(run string) bool { return !bytes.Contains(plain, []byte(run)) })
}
