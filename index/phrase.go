package index

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/rules"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

// The index has no word order, numbers or hashes, so a phrase is checked by reading the
// reports that have its words: at most so many, and for so long.
const (
	maxChecked   = 200_000
	maxCheckTime = 20 * time.Second
)

// searchLimits bounds the memory of all searches together.
type searchLimits struct {
	// plain admits the searches that only the engine works on, and checked those that read
	// reports too. So a quick one never queues behind a slow one.
	plain, checked *semaphore.Weighted
	// readers admits one chunk of reports for each core.
	readers   *semaphore.Weighted
	checkTime time.Duration

	mu sync.Mutex
	// recent holds what the latest searches read, the newest last.
	recent []recentSearch
}

func newSearchLimits() *searchLimits {
	cores := int64(runtime.GOMAXPROCS(0))
	return &searchLimits{
		plain: semaphore.NewWeighted(2 * cores), checked: semaphore.NewWeighted(4),
		readers: semaphore.NewWeighted(cores), checkTime: maxCheckTime,
	}
}

// find searches when it is its turn, but does not wait for an engine that is known to be away.
func (ix *Index) find(ctx context.Context, q engine.Query) (*engine.Found, error) {
	if err := ix.absence(); err != nil {
		return nil, err
	}
	turns := ix.searches.plain
	if q.Check != nil {
		turns, q.MaxChecked = ix.searches.checked, maxChecked
	}
	if err := turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer turns.Release(1)
	return ix.engine.Find(ctx, q)
}

// phraseSearch names some phrases, and the state of the reports and notes in which they are sought.
type phraseSearch struct {
	phrases        string
	change, taught int64
}

type recentSearch struct {
	phraseSearch
	*verdicts
}

// verdictsOn returns what is known for a search, so that its next page or a filter on it reads nothing again.
func (s *searchLimits) verdictsOn(search phraseSearch) *verdicts {
	const remembered = 32
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.recent, func(r recentSearch) bool { return r.phraseSearch == search })
	if i >= 0 {
		return s.recent[i].verdicts
	}
	v := newVerdicts()
	s.recent = append(s.recent[max(len(s.recent)+1-remembered, 0):], recentSearch{search, v})
	return v
}

// verdicts are the reports that were read for a rule, and those of them that it hits.
type verdicts struct {
	mu        sync.Mutex
	read, hit *roaring64.Bitmap
}

func newVerdicts() *verdicts { return &verdicts{read: roaring64.New(), hit: roaring64.New()} }

func (v *verdicts) add(read, hit []store.Num) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, num := range read {
		v.read.Add(uint64(num))
	}
	for _, num := range hit {
		v.hit.Add(uint64(num))
	}
}

// on returns the verdicts that there are on some reports, and the other reports.
func (v *verdicts) on(nums []store.Num) (known map[store.Num]bool, unread []store.Num) {
	v.mu.Lock()
	defer v.mu.Unlock()
	known = map[store.Num]bool{}
	for _, num := range nums {
		if v.read.Contains(uint64(num)) {
			known[num] = v.hit.Contains(uint64(num))
		} else {
			unread = append(unread, num)
		}
	}
	return known, unread
}

// checkFor returns an engine.Query's Check, which reads reports on all cores and says
// which a rule hits. Any notes count as part of them.
func (ix *Index) checkFor(notes map[store.Num]*store.Note, rule store.Rule, v *verdicts) func(context.Context, []store.Num) (map[store.Num]bool, error) {
	const chunk = 50
	check := ruleCheck{rules.Compile([]store.Rule{rule}), digitsOf(rule), notes}
	return func(ctx context.Context, nums []store.Num) (map[store.Num]bool, error) {
		_, unread := v.on(nums)
		end := time.Now().Add(ix.searches.checkTime)
		group, reading := errgroup.WithContext(ctx)
		for some := range slices.Chunk(unread, chunk) {
			if ix.searches.readers.Acquire(reading, 1) != nil {
				break
			}
			group.Go(func() error {
				defer ix.searches.readers.Release(1)
				hit, err := ix.hitAmong(reading, check, some)
				if err == nil {
					v.add(some, hit)
				}
				return err
			})
			if time.Now().After(end) {
				break
			}
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		known, _ := v.on(nums)
		return known, ctx.Err()
	}
}

// ruleCheck is what reports are read for.
type ruleCheck struct {
	matcher *rules.Set
	// digits are runs of digits that every hit has.
	digits []string
	notes  map[store.Num]*store.Note
}

func digitsOf(rule store.Rule) (runs []string) {
	for _, pattern := range rule.All {
		if !pattern.Regexp {
			runs = append(runs, strings.FieldsFunc(signature.Visible(pattern.Text), func(r rune) bool { return r < '0' || r > '9' })...)
		}
	}
	return runs
}

func (ix *Index) hitAmong(ctx context.Context, check ruleCheck, nums []store.Num) (hit []store.Num, err error) {
	contents, err := ix.store.Contents(ctx, nums)
	if err != nil {
		return nil, err
	}
	for _, content := range contents {
		note := check.notes[content.Num]
		if note == nil && content.LacksDigits(check.digits) {
			continue
		}
		r, err := content.Report()
		if err != nil {
			return nil, err
		}
		hits, err := check.matcher.Match(ctx, wholeText(r, note))
		if err != nil {
			return nil, err
		}
		if len(hits) > 0 {
			hit = append(hit, content.Num)
		}
	}
	return hit, nil
}
