package index

import (
	"context"
	"errors"
	"fmt"
	"slices"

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

// Check reads all that is stored and indexed, and mends nothing. Writes and questions
// may go on meanwhile. The error is for a check that could not be made.
func (ix *Index) Check(ctx context.Context) (*Checkup, error) {
	faults, err := ix.store.Check(ctx)
	if err != nil {
		return nil, err
	}
	c := &Checkup{Faults: append([]store.Fault{}, faults...)}
	if slices.ContainsFunc(faults, ix.store.NeedsRestore) {
		return c, nil
	}

	ix.following.Lock()
	defer ix.following.Unlock()
	err = ix.checkIndex(ctx, c)
	if errors.Is(err, ErrAway) || errors.Is(err, ErrElsewhere) {
		c.Faults = append(c.Faults, store.Fault{Problem: err.Error()})
	} else if err != nil {
		return nil, err
	}
	return c, nil
}

func (ix *Index) checkIndex(ctx context.Context, c *Checkup) error {
	indexing, builds, own, err := ix.identify(ctx)
	if err != nil {
		return err
	}
	if err := misplaced(indexing, ix.place); err != nil {
		return err
	}
	switch there := indexing.Place; {
	case ix.discarded != nil && ix.position.Load() == 0 && !ix.Ready():
		c.add(ix.discarded.Error())
	case !own:
		c.add(errForeign.Error())
		return nil
	case builds.Live != nil || !placed(indexing) || there.Version != version:
	case there == ix.place:
		c.add("the index is missing")
	case ix.store.Shared(): // else the data folder was restored or copied without its index
		return fmt.Errorf("%w, in %s: give the --data that has it", ErrElsewhere, there.Folder)
	}
	return ix.compareWithStore(ctx, c, builds)
}

func (ix *Index) compareWithStore(ctx context.Context, c *Checkup, builds engine.Builds) error {
	// In this order, what another replica indexes meanwhile counts as pending.
	var nums []store.Num
	var damage error
	if builds.Live != nil {
		nums, damage = ix.engine.Verify(ctx)
	}
	standings, err := ix.store.Standings(ctx, builds.Position())
	switch {
	case err != nil:
		return err
	case errors.Is(damage, ErrAway):
		return damage
	case damage != nil:
		c.add("the index is damaged: " + damage.Error())
	default:
		c.compare(nums, standings)
	}
	return nil
}

// identify reads the engine's indexes and what the database knows of them. own is false if the live one was made from another database.
func (ix *Index) identify(ctx context.Context) (indexing store.Indexing, builds engine.Builds, own bool, err error) {
	const attempts = 3 // another replica may move the index on between the two reads
	for i := 0; i < attempts && !own; i++ {
		if builds, err = ix.engine.Builds(ctx); err != nil {
			return indexing, builds, false, err
		}
		if indexing, err = ix.store.Indexing(ctx); err != nil {
			return indexing, builds, false, err
		}
		own = builds.Live == nil || indexing.Accepts(builds.Live.Checkpoint) || indexing.Outgoing(builds.Live.Checkpoint)
	}
	return indexing, builds, own, nil
}

func (c *Checkup) add(problem string) {
	c.Faults = append(c.Faults, store.Fault{Problem: problem, Remedy: store.ReindexRemedy})
}

func (c *Checkup) addCount(problem string, count int) {
	if count > 0 {
		c.add(fmt.Sprintf("%s: %d", problem, count))
	}
}

func (c *Checkup) compare(indexed []store.Num, standings map[store.Num]store.Standing) {
	var extra, missing, underived int
	held := make(map[store.Num]bool, len(indexed))
	for _, num := range indexed {
		if _, stored := standings[num]; !stored || held[num] {
			extra++
		}
		held[num] = true
	}
	for num, standing := range standings {
		switch {
		case standing.Pending:
			c.Pending++
		case !held[num]:
			missing++
		case !standing.Analysed:
			underived++
		}
	}
	c.Indexed = len(held)
	c.addCount("reports that the index holds twice, or that are not stored", extra)
	c.addCount("reports that the index lacks", missing)
	c.addCount("reports whose failures and outcome are missing or out of date", underived)
}
