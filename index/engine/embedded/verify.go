package embedded

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/util"
	bleveindex "github.com/blevesearch/bleve_index_api"
	"go.etcd.io/bbolt"

	"github.com/seenit-kb/seenit/store"
)

// verify looks for damage in an index that is not open. bleve maps its files into
// memory and trusts them, so a short one kills the process and a zeroed one loses
// postings. Only the segments of the last commit count: a crash leaves others
// half written, and bleve deletes those.
func verify(dir string) error {
	dir = filepath.Join(dir, "store")
	segments, err := readRoot(filepath.Join(dir, "root.bolt"))
	if err != nil {
		return fmt.Errorf("root.bolt: %w", err)
	}
	for _, name := range segments {
		if err := verifySegment(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// readRoot reads every page that bleve would, and returns the names of the last
// commit's segments. bolt reports a bad page by panicking or by a memory fault.
func readRoot(path string) (segments []string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() // bolt does not if it panics while opening
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a page is missing or unreadable (%v)", cause)
		}
	}()
	db, err := bbolt.Open(path, 0, &bbolt.Options{
		ReadOnly: true, PreLoadFreelist: true, Timeout: 5 * time.Second,
		OpenFile: func(string, int, os.FileMode) (*os.File, error) { return file, nil },
	})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = db.View(func(tx *bbolt.Tx) error {
		if tx.Size() > info.Size() {
			return fmt.Errorf("it has %d of its %d bytes", info.Size(), tx.Size())
		}
		commits := tx.Bucket(util.BoltSnapshotsBucket)
		if commits == nil {
			return errors.New("it has no commit")
		}
		return commits.ForEachBucket(func(epoch []byte) (err error) { // oldest first
			segments, err = segmentsIn(commits.Bucket(epoch))
			return err
		})
	})
	return segments, err
}

func segmentsIn(commit *bbolt.Bucket) (names []string, err error) {
	err = commit.ForEachBucket(func(key []byte) error {
		return commit.Bucket(key).ForEach(func(key, value []byte) error {
			if string(key) == string(util.BoltPathKey) {
				names = append(names, string(value))
			}
			return nil
		})
	})
	return names, err
}

// verifySegment compares a segment with the CRC-32 that ends it.
func verifySegment(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return err
	}
	var want uint32
	if binary.Read(file, binary.BigEndian, &want) != nil || info.Size() <= crc32.Size || sum.Sum32() != want {
		return fmt.Errorf("%s does not match its checksum", filepath.Base(path))
	}
	return nil
}

// Verify looks for damage in the open index, and returns the reports that it holds.
func (e *Engine) Verify(ctx context.Context) (nums []store.Num, err error) {
	const attempts = 3 // a merge may delete a segment before it is read
	for range attempts {
		nums, err = e.verifyOnce(ctx)
		if !errors.Is(err, os.ErrNotExist) {
			break
		}
	}
	return nums, err
}

func (e *Engine) verifyOnce(ctx context.Context) ([]store.Num, error) {
	s, err := e.view()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	snapshot, ok := s.reader.(*scorch.IndexSnapshot)
	if !ok {
		return nil, errors.New("it is of an unknown kind")
	}
	for _, segment := range snapshot.Segments() {
		if file, ok := segment.Segment().(interface{ Path() string }); ok {
			if err := verifySegment(file.Path()); err != nil {
				return nil, err
			}
		}
	}
	var all []hit
	err = s.eachPosting(ctx, fieldFacet, dayTerm, false, func(p *bleveindex.TermFieldDoc) { all = append(all, hit{document: uint32(p.ID.Value())}) })
	if err != nil {
		return nil, err
	}
	reports, err := s.top(all, len(all))
	return numsOf(reports), err
}
