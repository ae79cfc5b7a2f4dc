package index

import (
	"context"
	"fmt"
	"strings"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/index/rules"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

// ProposeRule makes a rule of what is stable in a failure, if anything is.
func ProposeRule(e store.Example) (store.Rule, bool) {
	return rules.Propose(e.Excerpt, "", e.Template)
}

// CheckRule returns a rule as it would be stored, or a store.ErrInvalid if it is
// malformed or its samples contradict it.
func CheckRule(r store.Rule) (*store.Rule, error) {
	clean, err := store.Lesson{Rule: &r}.Cleaned()
	if err != nil {
		return nil, err
	}
	return clean.Rule, rules.Check(*clean.Rule)
}

// Preview is what a rule would do.
type Preview struct {
	// Warnings say why the rule may be too broad.
	Warnings []string `json:"warnings"`
	// Total counts the stored reports that it hits, and Hits shows the first.
	Total int          `json:"total"`
	Hits  []PreviewHit `json:"hits"`
	// Unchecked counts the reports that there were too many of to read, or no time for.
	Unchecked int `json:"unchecked"`
}

// PreviewHit is a report that a rule hits, and the line on which.
type PreviewHit struct {
	Listed
	Line string `json:"line"`
}

// Preview tries a rule for a report on the stored reports. The rule has passed CheckRule.
func (ix *Index) Preview(ctx context.Context, owner store.Key, rule store.Rule) (*Preview, error) {
	const shown, maxOtherIssues = 20, 5
	l, err := ix.currentLessons(ctx)
	if err != nil {
		return nil, err
	}
	var wanted sought
	for _, pattern := range rule.All {
		if !pattern.Regexp {
			wanted.add(strings.ReplaceAll(pattern.Text, "_", " "), true)
		}
	}
	found, err := ix.find(ctx, engine.Query{Words: wanted.required, Check: ix.checkFor(nil, rule, newVerdicts()), Limit: shown})
	if err != nil {
		return nil, err
	}
	briefs, err := ix.store.Briefs(ctx, found.Nums)
	if err != nil {
		return nil, err
	}
	p := &Preview{Warnings: append([]string{}, rule.Warnings()...), Total: found.Total, Hits: []PreviewHit{}, Unchecked: found.Unchecked}
	others, matcher := map[store.Key]bool{}, rules.Compile([]store.Rule{rule})
	for _, b := range briefs {
		hit, err := ix.previewHit(ctx, l, b, matcher)
		if err != nil {
			return nil, err
		}
		original, err := ix.original(ctx, l, b, store.Filter{})
		if err != nil {
			return nil, err
		}
		if p.Hits = append(p.Hits, hit); original.Key != owner && b.Key != owner {
			others[original.Key] = true
		}
	}
	if len(others) > maxOtherIssues {
		p.Warnings = append(p.Warnings, fmt.Sprintf("It hits %d reports, which are not all duplicates of this one. A log with any of their failures would be given this answer.", p.Total))
	}
	return p, nil
}

func (ix *Index) previewHit(ctx context.Context, l *lessons, b *store.Brief, matcher *rules.Set) (hit PreviewHit, err error) {
	const maxLine = 300
	if hit.Listed, err = l.listed(b); err != nil {
		return hit, err
	}
	r, err := ix.store.Report(ctx, b.Key)
	if err != nil {
		return hit, err
	}
	text := wholeText(r, nil)
	hits, err := matcher.Match(ctx, text)
	if len(hits) > 0 {
		hit.Line = clip(signature.Visible(signature.Lines(text, hits[0].Lines[0], hits[0].Lines[0])), maxLine)
	}
	return hit, err
}

func wholeText(r *store.Report, note *store.Note) string {
	return strings.Join(append(r.Texts(), r.Title, note.Text()), "\n")
}
