package rules

import (
	"context"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/seenit-kb/seenit/index/logtext"
)

// Hit is a rule that a text satisfies.
type Hit struct {
	// Rule indexes the slice that was compiled.
	Rule int
	// Lines count from 1, by "\n" alone. For a same-line rule they are the first 20
	// that satisfy it. Otherwise they are the first line of each positive pattern
	// that was found, that of the longest pattern first and none twice.
	Lines []int
}

const (
	maxLines = 20
	// contextCheckBytes is how many bytes are read between checks of the context.
	contextCheckBytes = 32 << 10
)

// Match returns the rules that a text satisfies, in their order. It fails only when ctx ends.
func (s *Set) Match(ctx context.Context, text string) ([]Hit, error) {
	if len(s.rules) == 0 {
		return nil, nil
	}
	const minPart = 256 << 10
	return s.match(ctx, text, min(runtime.GOMAXPROCS(0), 1+len(text)/minPart))
}

func (s *Set) match(ctx context.Context, text string, parts int) ([]Hit, error) {
	p := s.readInParts(ctx, text, parts)
	var hits []Hit
	for i := range s.rules {
		if r := &s.rules[i]; !r.sameLine && r.satisfied(p.inLog) {
			p.lines[i] = p.firstLines(r)
		}
		if len(p.lines[i]) > 0 {
			hits = append(hits, Hit{Rule: i, Lines: p.lines[i]})
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return hits, nil
}

// readInParts splits a text at line ends, reads the parts in parallel, and merges their passes.
func (s *Set) readInParts(ctx context.Context, text string, parts int) *pass {
	var passes []*pass
	var group sync.WaitGroup
	for rest, above := text, 0; ; parts-- {
		p, middle := s.newPass(ctx, text), len(rest)/parts
		passes = append(passes, p)
		end := strings.IndexByte(rest[middle:], '\n')
		if end < 0 {
			p.read(rest, above)
			break
		}
		part, offset := rest[:middle+end], above
		group.Go(func() { p.read(part, offset) })
		rest, above = rest[len(part)+1:], above+strings.Count(part, "\n")+1
	}
	group.Wait()
	for _, later := range passes[1:] {
		passes[0].merge(later)
	}
	return passes[0]
}

// visibleLines numbers the lines as a terminal would show them. It stops early when ctx ends.
func visibleLines(ctx context.Context, text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, unchecked := 0, contextCheckBytes
		for line := range strings.SplitSeq(text, "\n") {
			unchecked += len(line) + 1
			if unchecked > contextCheckBytes {
				unchecked = 0
				if ctx.Err() != nil {
					return
				}
			}
			number++
			if line != "" && !yield(number, logtext.Visible(line)) {
				return
			}
		}
	}
}

// inLog reports whether any line had a pattern. A regexp without a gate is slow, so it is run only
// here, when the rest of its rule has not decided the result.
func (p *pass) inLog(id int) bool {
	pattern, seen := &p.patterns[id], &p.seen[id]
	if pattern.ungated() && !seen.searched {
		seen.searched = true
		for number, line := range visibleLines(p.ctx, p.text) {
			if pattern.matches(p.ctx, line) {
				seen.first = number
				break
			}
		}
	}
	return seen.first > 0
}

func (p *pass) firstLines(r *rule) (lines []int) {
	positive := slices.Concat(r.all, r.anyOf)
	slices.SortStableFunc(positive, p.longerFirst)
	for _, id := range positive {
		if p.inLog(id) && !slices.Contains(lines, p.seen[id].first) {
			lines = append(lines, p.seen[id].first)
		}
	}
	return lines
}
