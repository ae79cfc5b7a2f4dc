package embedded

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	bleveindex "github.com/blevesearch/bleve_index_api"

	"github.com/seenit-kb/seenit/index/engine"
)

// A document's time of creation is one posting. Its term is a period of 24 days, and its frequency the second
// within that period, from 1. bleve's numeric field would take sixteen, and half of those terms would be unique.
const (
	periodBits = 21
	// periodAtEpoch keeps every period's number positive, so that the terms sort as the periods do.
	periodAtEpoch = 1 << (63 - periodBits)

	firstSecond, lastSecond int64 = math.MinInt64, math.MaxInt64
)

func periodTerm(second int64) string { return fmt.Sprintf("%011x", second>>periodBits+periodAtEpoch) }

func createdPosting(t time.Time) engine.Posting {
	return engine.Posting{Term: periodTerm(t.Unix()), Emphasis: int(t.Unix()&(1<<periodBits-1)) + 1}
}

// createdBetween returns the documents that were created from one Unix second and before another.
func (s *snapshot) createdBetween(ctx context.Context, from, to int64) (*roaring.Bitmap, error) {
	documents := roaring.New()
	if from >= to {
		return documents, nil
	}
	periods, err := s.reader.FieldDictRange(fieldCreated, []byte(periodTerm(from)), []byte(periodTerm(to)))
	if err != nil {
		return nil, err
	}
	defer periods.Close()
	for {
		entry, err := periods.Next()
		if entry == nil || err != nil {
			return documents, err
		}
		period, err := strconv.ParseInt(entry.Term, 16, 64)
		if err != nil {
			return nil, err
		}
		start := (period - periodAtEpoch) << periodBits
		err = s.eachPosting(ctx, fieldCreated, entry.Term, true, func(p *bleveindex.TermFieldDoc) {
			if second := start + int64(p.Freq) - 1; from <= second && second < to {
				documents.Add(uint32(p.ID.Value()))
			}
		})
		if err != nil {
			return nil, err
		}
	}
}
