package follow

import (
	"context"
	"errors"
	"fmt"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

// ErrElsewhere means that the settings name another place for the index than the one that it is kept in.
var ErrElsewhere = errors.New("this database's index is kept elsewhere")

var errIndexedElsewhere = fmt.Errorf("%w, by a process that is running: give the same --search and --search-prefix to all that share it", ErrElsewhere)

// Locate returns an ErrElsewhere unless the database's index belongs in a cluster or, if that is nil, in a data folder.
func Locate(ctx context.Context, cluster *engine.Cluster, s *store.Store) error {
	indexing, err := s.Indexing(ctx)
	if err != nil {
		return err
	}
	if cluster == nil {
		return checkPlace(indexing, store.Place{})
	}
	return checkPlace(indexing, store.Place{Prefix: cluster.Prefix})
}

// hasPlace reports whether a database has had an index, and knows where.
func hasPlace(indexing store.Indexing) bool {
	return indexing.Derived > 0 && indexing.Place.Version > 0
}

// checkPlace returns an ErrElsewhere if building an index in a place would put the database's
// own out of use. Folders are not compared, since a data folder may be moved or copied.
func checkPlace(indexing store.Indexing, here store.Place) error {
	const orMove = "or move the index with 'seenit reindex --move'"
	switch there := indexing.Place; {
	case !hasPlace(indexing) || there.Prefix == here.Prefix:
		return nil
	case there.Prefix == "":
		return fmt.Errorf("%w, in %s: leave out --search, %s", ErrElsewhere, there.Folder, orMove)
	default:
		return fmt.Errorf("%w, in OpenSearch: give --search and --search-prefix %s, %s", ErrElsewhere, there.Prefix, orMove)
	}
}

// Move starts an index here, to replace the one that the database has elsewhere.
func (f *Follower) Move(ctx context.Context) error {
	f.movable.Store(true)
	err := f.tryPrepare(ctx)
	if errors.Is(err, store.ErrConflict) {
		return errIndexedElsewhere
	}
	return err
}

// recordPlace records that the index is kept here, or returns an ErrElsewhere. The caller has the indexingJob.
func (f *Follower) recordPlace(ctx context.Context, indexing store.Indexing) error {
	if indexing.Place == f.place {
		return nil
	}
	if err := checkPlace(indexing, f.place); err != nil {
		if !f.movable.Load() {
			return err
		}
		f.log.WarnContext(ctx, "the index moves here: delete the old one", "old_folder", indexing.Place.Folder, "old_prefix", indexing.Place.Prefix)
	}
	return f.store.SetPlace(ctx, f.place)
}
