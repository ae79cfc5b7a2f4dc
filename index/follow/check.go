package follow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

// Checkup is the result of verifying the database, and the index against it.
type Checkup struct {
	// Indexed is how many reports the index holds, and Pending how many changes it has
	// yet to take in, which is no fault. A database that must be restored leaves both 0.
	Indexed int           `json:"indexed"`
	Pending int           `json:"pending"`
	Faults  []store.Fault `json:"faults"`
}

// Check reads all that is stored and indexed, and repairs nothing. Writes and questions
// may go on meanwhile. The error is for a check that could not be made.
func (f *Follower) Check(ctx context.Context) (*Checkup, error) {
	faults, err := f.store.Check(ctx)
	if err != nil {
		return nil, err
	}
	c := &Checkup{Faults: append([]store.Fault{}, faults...)}
	if slices.ContainsFunc(faults, f.store.NeedsRestore) {
		return c, nil
	}

	f.applying.Lock()
	defer f.applying.Unlock()
	err = f.checkIndex(ctx, c)
	if errors.Is(err, engine.ErrUnavailable) || errors.Is(err, ErrElsewhere) {
		c.Faults = append(c.Faults, store.Fault{Problem: err.Error()})
	} else if err != nil {
		return nil, err
	}
	return c, nil
}

func (f *Follower) checkIndex(ctx context.Context, c *Checkup) error {
	const attempts = 3 // another replica may move the index on between the two reads
	indexing, builds, err := f.readState(ctx)
	for i := 1; i < attempts && err == nil && !isOwn(indexing, builds); i++ {
		indexing, builds, err = f.readState(ctx)
	}
	if err != nil {
		return err
	}
	if err := checkPlace(indexing, f.place); err != nil {
		return err
	}
	switch there := indexing.Place; {
	case f.discarded != nil && f.position.Load() == 0 && !f.Ready():
		c.add(f.discarded.Error())
	case !isOwn(indexing, builds):
		c.add(errForeign.Error())
		return nil
	case builds.Live != nil || !hasPlace(indexing) || there.Version != analysis.Version:
	case there == f.place:
		c.add("the index is missing")
	case f.store.Shared(): // else the data folder was restored or copied without its index
		return fmt.Errorf("%w, in %s: give the --data that has it", ErrElsewhere, there.Folder)
	}
	return f.compareWithStore(ctx, c, builds)
}

func (f *Follower) compareWithStore(ctx context.Context, c *Checkup, builds engine.Builds) error {
	// The engine is read before the store, so what another replica indexes meanwhile counts as pending.
	var nums []store.Num
	var damage error
	if builds.Live != nil {
		nums, damage = f.engine.Verify(ctx)
	}
	states, err := f.store.IndexStates(ctx, builds.Position())
	switch {
	case err != nil:
		return err
	case errors.Is(damage, engine.ErrUnavailable):
		return damage
	case damage != nil:
		c.add("the index is damaged: " + damage.Error())
	default:
		c.compare(nums, states)
	}
	return nil
}

// isOwn reports whether there is no live index, or it was made from the database.
func isOwn(indexing store.Indexing, builds engine.Builds) bool {
	return builds.Live == nil || indexing.Accepts(builds.Live.Checkpoint) || indexing.Outgoing(builds.Live.Checkpoint)
}

func (c *Checkup) add(problem string) {
	c.Faults = append(c.Faults, store.Fault{Problem: problem, Remedy: store.ReindexRemedy})
}

func (c *Checkup) addCount(problem string, count int) {
	if count > 0 {
		c.add(fmt.Sprintf("%s: %d", problem, count))
	}
}

func (c *Checkup) compare(indexed []store.Num, states map[store.Num]store.IndexState) {
	var extra, missing, underived int
	held := make(map[store.Num]bool, len(indexed))
	for _, num := range indexed {
		if _, stored := states[num]; !stored || held[num] {
			extra++
		}
		held[num] = true
	}
	for num, state := range states {
		switch {
		case state.Pending:
			c.Pending++
		case !held[num]:
			missing++
		case !state.Analysed:
			underived++
		}
	}
	c.Indexed = len(held)
	c.addCount("reports that the index holds twice, or that are not stored", extra)
	c.addCount("reports that the index lacks", missing)
	c.addCount("reports whose failures and outcome are missing or out of date", underived)
}
