package index_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/indextest"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// awkwardShape is a paste made of a head and then pieces, up to any size.
type awkwardShape struct {
	name, head string
	piece      func(i int) string
}

func always(piece string) func(int) string { return func(int) string { return piece } }

// withWord puts a word of its own in each piece. It has no digits, which masking would remove.
func withWord(format string) func(int) string {
	return func(i int) string {
		return fmt.Sprintf(format, strings.Map(func(digit rune) rune { return 'g' + digit - '0' }, fmt.Sprintf("%07d", i)))
	}
}

// In 60 MB, the shapes "frames" and "errors" have a million lines each.
func awkwardShapes() []awkwardShape {
	return []awkwardShape{
		{"one line", "ERROR ", withWord("the till drawer %s is jammed, ")},
		{"frames", "java.lang.IllegalStateException: jammed\n", withWord("\tat com.example.shop.checkout.Drawer.%s(Till.java:311)\n")},
		{"errors", "", withWord("ERROR the drawer %s of the second till is jammed again\n")},
		{"one word", "", always("a")},
		{"short lines", "", always("a\n")},
		{"blank lines", "ERROR jammed", always("\n")},
		{"prose", "", withWord("When I open the %s drawer it does not close.\n")},
		{"records on one line", "", withWord("2025-02-03 10:15:01,120 ERROR shop.till: drawer %s is jammed ")},
		{"frames on one line", "java.lang.Error: jammed", withWord(" at com.example.Drawer.%s(Till.java:311)")},
		{"escaped breaks", `{"level":"error","msg":"`, withWord(`ERROR drawer %s is jammed\n`)},
		{"escaped frames", "java.lang.Error: jammed", withWord(`\n\tat com.example.Drawer.%s(Till.java:311)`)},
		{"syslog breaks", "", withWord("ERROR drawer %s is jammed#012")},
		{"carriage returns", "", withWord("ERROR drawer %s is jammed\r")},
		{"colours", "", always("\x1b[31mERROR\x1b[0m jammed ")},
		{"brackets", "fatal: [till]: FAILED! => ", always(`{"a":[`)},
		{"causes", "java.lang.Error: jammed\n", withWord("Caused by: java.io.IOException: %s\n\tat a.B.c(B.java:1)\n")},
		{"secrets", "", withWord("ERROR login with password=%s9 failed\n")},
	}
}

func (s awkwardShape) text(size int) string {
	var b strings.Builder
	b.Grow(size + 100)
	b.WriteString(s.head)
	for i := 0; b.Len() < size; i++ {
		b.WriteString(s.piece(i))
	}
	return b.String()
}

// ruledIndex has a phrase and an expression whose words most of the awkward shapes hold.
func ruledIndex(t testing.TB) *index.Index {
	t.Helper()
	r := indextest.Report("1", "The till jams", "ERROR the drawer of the second till is jammed again")
	for i, pattern := range []store.Pattern{{Text: "is jammed"}, {Text: `drawer \d+ is stuck`, Regexp: true}} {
		rule, err := teach.CheckRule(store.Rule{ID: fmt.Sprint(i), All: []store.Pattern{pattern}})
		storetest.Must(t, err)
		r.History = append(r.History, store.Edit{Annotation: store.Annotation{Rule: rule}})
	}
	return indextest.Of(t, r)
}

// peakHeap returns the most that the heap held during work beyond what it held before, garbage included.
func peakHeap(work func()) uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	held := func() uint64 {
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	before := held()
	peak := before
	var done atomic.Bool
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for ; !done.Load(); time.Sleep(time.Millisecond) {
			peak = max(peak, held())
		}
	})
	work()
	done.Store(true)
	watcher.Wait()
	return max(peak, held()) - before
}

// BenchmarkAwkward should show the same MB/s at both sizes. Its peak-heap-MB counts the paste itself.
func BenchmarkAwkward(b *testing.B) {
	for _, shape := range awkwardShapes() {
		for _, megabytes := range []int{6, 60} {
			b.Run(fmt.Sprintf("%s/%dMB", shape.name, megabytes), func(b *testing.B) {
				ix, text := ruledIndex(b), shape.text(megabytes*1e6)
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				peak := peakHeap(func() {
					for b.Loop() {
						indextest.Ask(b, ix, index.Question{Text: text})
					}
				})
				b.ReportMetric(float64(peak)/1e6+float64(megabytes), "peak-heap-MB")
			})
		}
	}
}

// countdown is a context that ends at the nth time that it is asked whether it has.
type countdown struct {
	context.Context
	cancel context.CancelFunc
	left   atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) == 0 {
		c.cancel()
	}
	return c.Context.Err()
}

// Work is counted in looks at the context: a stage must look often in a long paste, and seldom once it has ended.
func TestCancellingStopsEachStageOfMatch(t *testing.T) {
	t.Parallel()
	const minLooks, maxLooksAfter = 20, 10
	ix := ruledIndex(t)
	view, err := ix.Taught.Current(t.Context())
	storetest.Must(t, err)
	text := strings.Repeat("INFO GET https://shop.example/till/17 gave the drawer and all that it held to the clerk\n", 150_000)
	for name, stage := range map[string]func(context.Context) error{
		"redaction": func(ctx context.Context) error { _, err := analysis.Clean(ctx, nil, text); return err },
		"extraction": func(ctx context.Context) error {
			_, err := analysis.Extract(ctx, nil, extract.Reader{}, text)
			return err
		},
		"rules": func(ctx context.Context) error { _, err := view.Hits(ctx, text); return err },
	} {
		ctx := newCountdown(t, minLooks)
		if err := stage(ctx); !errors.Is(err, context.Canceled) || -ctx.left.Load() > maxLooksAfter+int64(runtime.GOMAXPROCS(0)) {
			t.Errorf("%s gave %v, and looked %d more times", name, err, -ctx.left.Load())
		}
	}
}

func TestMatchFailsWhereverItIsCancelled(t *testing.T) {
	t.Parallel()
	ix := ruledIndex(t)
	for looks := int64(1); ; looks++ {
		ctx := newCountdown(t, looks)
		_, err := ix.Matcher.Match(ctx, index.Question{Text: "ERROR the drawer of the second till is jammed again"})
		if ctx.left.Load() > 0 {
			storetest.Must(t, err)
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at look %d, Match gave %v", looks, err)
		}
	}
}

func newCountdown(t *testing.T, looks int64) *countdown {
	c := &countdown{}
	c.Context, c.cancel = context.WithCancel(t.Context())
	c.left.Store(looks)
	return c
}
