package rules

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
)

// workload returns the extractor's fixtures as one log, and 1,000 rules made of
// its own words, so that near misses are as common as they can be.
func workload(b *testing.B) (log string, rules []store.Rule) {
	b.Helper()
	names, err := filepath.Glob("../extract/testdata/*/*")
	if err != nil || len(names) == 0 {
		b.Fatal("no fixtures", err)
	}
	var all strings.Builder
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			b.Fatal(err)
		}
		all.Write(content)
	}
	vocabulary, random := regexp.MustCompile(`[A-Za-z]{3,}`).FindAllString(all.String(), -1), rand.New(rand.NewPCG(1, 2))
	pick := func() string { return vocabulary[random.IntN(len(vocabulary))] }
	for i := range 1000 {
		r := store.Rule{All: patterns(pick()+" "+pick()+" "+pick(), pick()), SameLine: i%2 == 0}
		if i%3 == 0 {
			r.All = patterns(fmt.Sprintf(`/%s %s \d+ (%s|%s)/`, pick(), pick(), pick(), pick()))
		}
		rules = append(rules, r)
	}
	return all.String(), rules
}

func BenchmarkCompile(b *testing.B) {
	_, rules := workload(b)
	for b.Loop() {
		Compile(rules)
	}
}

func BenchmarkMatch(b *testing.B) {
	log, rules := workload(b)
	set := Compile(append(rules, store.Rule{All: patterns(`/heartbeat \d+ lost/`)}))
	filled := func(text string, size int) string { return strings.Repeat(text, size/len(text)+1)[:size] }
	for _, c := range []struct{ name, text string }{
		{"paste", filled(log, 5<<10)},
		{"20MB", filled(log, 20<<20)},
		{"60MB line", filled(strings.NewReplacer("\n", " ", "\r", " ").Replace(log)[:2<<10], 60<<20)},
		{"20MB with a gate open on every line", filled("12:00:01 INFO node heartbeat 12 sent, none lost so far\n", 20<<20)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				if _, err := set.Match(b.Context(), c.text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
