package rules

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/store"
)

var referenceWord = regexp.MustCompile(`\p{Han}|[\p{Latin}\p{Cyrillic}\d]+`)

// asRegexp spells out what a pattern means.
func asRegexp(p store.Pattern) *regexp.Regexp {
	if p.Regexp {
		return regexp.MustCompile(p.Text)
	}
	const gap = `(?:[^\pL\d]|\\[ntr])`
	return regexp.MustCompile(`(?:^|` + gap + `)(?i:` + strings.Join(referenceWord.FindAllString(p.Text, -1), `)`+gap+`+(?i:`) + `)(?:$|[^\pL\d])`)
}

// referenceLines matches one rule the slow and plain way. Its lines are sorted.
func referenceLines(r store.Rule, text string) (numbers []int) {
	found := map[store.Pattern][]int{}
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for _, p := range slices.Concat(r.All, r.Any, r.None) {
		expression := asRegexp(p)
		for i, line := range lines {
			line = logtext.Visible(line)
			if !p.Regexp {
				line = strings.ReplaceAll(line, "错", " 错 ")
			}
			if expression.MatchString(line) {
				found[p] = append(found[p], i+1)
			}
		}
	}
	holds := func(has func(store.Pattern) bool) bool {
		return !slices.ContainsFunc(r.All, func(p store.Pattern) bool { return !has(p) }) &&
			(len(r.Any) == 0 || slices.ContainsFunc(r.Any, has)) && !slices.ContainsFunc(r.None, has)
	}
	if r.SameLine {
		for i := range lines {
			if len(numbers) < maxLines && holds(func(p store.Pattern) bool { return slices.Contains(found[p], i+1) }) {
				numbers = append(numbers, i+1)
			}
		}
	} else if holds(func(p store.Pattern) bool { return found[p] != nil }) {
		for _, p := range slices.Concat(r.All, r.Any) {
			numbers = append(numbers, found[p][:min(1, len(found[p]))]...)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

type generator struct{ *rand.Rand }

func (g generator) text(most int, pieces ...string) string {
	var b strings.Builder
	for range 1 + g.IntN(most) {
		b.WriteString(pieces[g.IntN(len(pieces))])
	}
	return b.String()
}

func (g generator) expression(depth int) string {
	if depth == 0 {
		return g.text(3, "abc", "ab", "n", "ЖУК", " ", "1", `\d`, ".", "[ab]", `\b`, "错", "(?i:ABC)", "(?i:жук)")
	}
	a, b := g.expression(depth-1), g.expression(g.IntN(depth))
	return []string{a + b, a + b, "(" + a + "|" + b + ")", "(?:" + a + ")" + g.text(1, "?", "*", "+", "{2}", "{0,2}") + b}[g.IntN(4)]
}

func (g generator) patterns(most int) (list []store.Pattern) {
	for range g.IntN(most + 1) {
		p := store.Pattern{Text: g.text(3, "abc ", "AB-", "n ", "nab ", "жук_", "1 ", "错 ")}
		if g.IntN(2) == 0 {
			p = store.Pattern{Text: g.expression(g.IntN(3)), Regexp: true}
		}
		if !p.Regexp || !asRegexp(p).MatchString("") {
			list = append(list, p)
		}
	}
	return list
}

func TestMatchAgreesWithReference(t *testing.T) {
	t.Parallel()
	g := generator{rand.New(rand.NewPCG(1, 2))}
	for range 150 {
		var rules []store.Rule
		for len(rules) < 20 {
			if r := (store.Rule{All: g.patterns(2), Any: g.patterns(2), None: g.patterns(1), SameLine: g.IntN(2) == 0}); len(r.All)+len(r.Any) > 0 {
				rules = append(rules, r)
			}
		}
		text := g.text(500, "abc", "ab", "AB", "n", "жук", "ЖУК", "1", "错", " ", " ", " ", "_", "—", `\n`, `\`, "\n", "\r\n", "\x1b[31m", "\xff")
		hits, err := Compile(rules).match(t.Context(), text, 1+g.IntN(4))
		if err != nil {
			t.Fatal(err)
		}
		got := make([][]int, len(rules))
		for _, hit := range hits {
			got[hit.Rule] = slices.Sorted(slices.Values(hit.Lines))
		}
		for i, r := range rules {
			if want := referenceLines(r, text); !slices.Equal(got[i], want) {
				t.Fatalf("%+v in %q: got %v, want %v", r, text, got[i], want)
			}
		}
	}
}
