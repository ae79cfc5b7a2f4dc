package index

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

// madeUpReports have words and frames that are as unevenly common as real ones.
func madeUpReports(count int) []store.Report {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 4, 50_000)
	word := func() string {
		return strings.Map(func(digit rune) rune { return 'g' + digit - '0' }, fmt.Sprintf("%03d", zipf.Uint64()))
	}
	words := func(n int) string {
		var b strings.Builder
		for range n {
			b.WriteString(word() + " ")
		}
		return b.String()
	}
	reports := make([]store.Report, count)
	for i := range reports {
		var body strings.Builder
		body.WriteString(words(150) + "\njava.io.IOException: " + words(6))
		for range 12 {
			fmt.Fprintf(&body, "\n\tat com.example.C%s.%s(C.java:1)", word(), word())
		}
		reports[i] = report(fmt.Sprint(i), words(8), body.String())
	}
	return reports
}

func BenchmarkLoad(b *testing.B) {
	reports := madeUpReports(2000)
	for b.Loop() {
		indexOf(b, reports...)
	}
}

func BenchmarkMatch(b *testing.B) {
	reports := madeUpReports(10_000)
	ix := indexOf(b, reports...)
	for i := 0; b.Loop(); i++ {
		_, trace, _ := strings.Cut(reports[i%len(reports)].Body, "\n")
		ask(b, ix, Question{Text: trace})
	}
}

// BenchmarkMatchWithRules has rules in the words of the reports, a fifth of them expressions.
func BenchmarkMatchWithRules(b *testing.B) {
	reports := madeUpReports(2000)
	for _, count := range []int{0, 1000} {
		b.Run(fmt.Sprintf("rules=%d", count), func(b *testing.B) {
			ruled := slices.Clone(reports)
			for i := range count {
				words := strings.Fields(ruled[i].Title)
				pattern := store.Pattern{Text: strings.Join(words[:4], " ")}
				if i%5 == 0 {
					pattern = store.Pattern{Text: words[0] + " " + words[1] + ` \d+ ` + words[2], Regexp: true}
				}
				rule, err := CheckRule(store.Rule{ID: "r", All: []store.Pattern{pattern}})
				storetest.Must(b, err)
				ruled[i].History = store.History{{Lesson: store.Lesson{Rule: rule}}}
			}
			ix := indexOf(b, ruled...)
			for i := 0; b.Loop(); i++ {
				ask(b, ix, Question{Text: reports[i%len(reports)].Body})
			}
		})
	}
}

// groupOfShape links reports as a "chain", a "confirmed chain" or a "star" that lead to the first, or as a "cycle".
func groupOfShape(shape string, size int) []store.Report {
	reports := make([]store.Report, size)
	for i := range reports {
		r := &reports[i]
		*r = report(fmt.Sprint(i), fmt.Sprint("Report ", i), "No log.")
		before := fmt.Sprint((i + size - 1) % size)
		switch {
		case i == 0 && shape != "cycle":
		case shape == "star":
			r.DuplicateOf = "0"
		case shape == "confirmed chain":
			r.History = store.History{{Lesson: store.Lesson{Link: &store.Link{Original: shop(before), Duplicate: true}}}}
		default:
			r.DuplicateOf = before
		}
	}
	return reports
}

// BenchmarkDuplicateGroup has one failure in every member. The cost of "reading" is paid once after each change.
func BenchmarkDuplicateGroup(b *testing.B) {
	log := sample(b, "voucher")
	for _, shape := range []string{"chain", "confirmed chain", "cycle", "star"} {
		for _, size := range []int{1000, 10_000} {
			b.Run(fmt.Sprintf("%s/%d", shape, size), func(b *testing.B) {
				reports := groupOfShape(shape, size)
				for i := range reports {
					reports[i].Body = log
				}
				benchmarkGroup(b, indexOf(b, reports...), log)
			})
		}
	}
}

func benchmarkGroup(b *testing.B, ix *Index, log string) {
	b.Helper()
	ctx := b.Context()
	l, err := ix.currentLessons(ctx)
	storetest.Must(b, err)
	first, err := ix.store.Brief(ctx, shop("0"))
	storetest.Must(b, err)
	for _, c := range []struct {
		name string
		run  func() error
	}{
		{"reading", func() error { return failed(newDuplicateGroups(ix.store, l).find(ctx, []*store.Brief{first})) }},
		{"paste", func() error { return failed(ix.Match(ctx, Question{Text: log})) }},
		{"filtered paste", func() error { return failed(ix.Match(ctx, Question{Text: log, Filter: store.Filter{Tracker: "shop"}})) }},
		{"relatives", func() error { return failed(ix.Relatives(ctx, shop("0"), 100)) }},
		{"pairs", func() error { return failed(ix.LikelyPairs(ctx, 0, 11)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			storetest.Must(b, c.run())
			for b.Loop() {
				storetest.Must(b, c.run())
			}
		})
	}
}

func failed[T any](_ T, err error) error { return err }
