package views

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/views/words"
)

func TestListingAccountsForEveryLineAndShowsEveryStatedOne(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		lines := 1 + random.IntN([]int{40, 400, 8000}[random.IntN(3)])
		var highlights []highlight
		stated := map[int]bool{}
		for range random.IntN(60) {
			first := 1 + random.IntN(lines)
			last := min(first+random.IntN(100), lines)
			h := highlight{Lines: answer.Lines{First: first, Line: first + random.IntN(last-first+1), Last: last}}
			highlights, stated[h.Line] = append(highlights, h), true
		}
		next := 1
		for _, b := range newListing(strings.Repeat("line\n", lines), "L", highlights, false).blocks {
			for _, r := range b.rows {
				if r.omitted == 0 && (r.number != next || stated[next] != (r.role == roleStated && !b.folded)) {
					t.Fatalf("line %d of %d is %+v", next, lines, r)
				}
				next += max(r.omitted, 1)
			}
		}
		if next != lines+1 {
			t.Fatalf("%d of %d lines are accounted for", next-1, lines)
		}
	}
}

func TestLongLineShowsTheFailure(t *testing.T) {
	t.Parallel()
	line := strings.Repeat("retrying ", 5000) + "drawer is jammed" + strings.Repeat(" after", 5000)
	l := newListing(line, "L", []highlight{{answer.Lines{First: 1, Line: 1, Last: 1}, "drawer is jammed"}}, false)
	if text := l.blocks[0].rows[0].text; !strings.Contains(text, "drawer is jammed") {
		t.Errorf("the row is %.80q", text)
	}
}

func TestCount(t *testing.T) {
	t.Parallel()
	if got := fmt.Sprint(words.Count(1, "line"), "; ", words.Count(0, "line"), "; ", words.Count(1234567, "line")); got != "1 line; 0 lines; 1,234,567 lines" {
		t.Error(got)
	}
}
