package seeds

import (
	"context"
	"fmt"

	"github.com/seenit-kb/seenit/seeds/starter"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// Seeded counts the built-in known issues by what loading them did.
type Seeded struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
}

// Seed loads the built-in known issues. What people have changed in them stays.
// Those that an admin deleted return only with undelete.
func Seed(ctx context.Context, s *store.Store, undelete bool) (Seeded, error) {
	entries := lists.Map(starter.Reports(), func(r store.Report) store.Entry { return store.Entry{Report: r} })
	results, err := s.Put(ctx, store.Batch{Entries: entries, Undelete: undelete})
	var counts store.Import
	for _, result := range results {
		counts.Count(result)
		if result.Err != nil {
			err = result.Err
		}
	}
	if err == nil && counts.Skipped == len(results) {
		err = fmt.Errorf("%w: an admin deleted the built-in known issues, and only an admin can load them again", store.ErrConflict)
	}
	return Seeded{counts.Added, counts.Updated, counts.Unchanged}, err
}
