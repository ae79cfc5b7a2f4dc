package extract

import (
	"math"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/dialect"
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/linear"
	"github.com/seenit-kb/seenit/index/logtext"
)

// features is a list of features that is being built.
type features []linear.Feature

func (f *features) add(name string, value float64) {
	if value != 0 {
		*f = append(*f, linear.Feature{Name: name, Value: value})
	}
}

func (f *features) flag(name string, set bool) { f.add(name, indicator(set)) }

// count adds a number of lines or failures. Its logarithm is 1 for 20.
func (f *features) count(name string, n int) { f.add(name, math.Log1p(float64(max(n, 0)))/3) }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

var levelNames = [...]string{
	logtext.LevelNone: "none", logtext.LevelTrace: "trace", logtext.LevelRoutine: "routine",
	logtext.LevelWarning: "warning", logtext.LevelError: "error", logtext.LevelFatal: "fatal",
}

// describe adds what a failure is, wherever it stands.
func (f *features) describe(e *entry) {
	f.flag("form."+forms[e.finding.Form].name, true)
	f.flag("dialect."+e.Dialect, true)
	f.flag("level."+levelNames[e.level], true)
	f.flag("warning", e.Warning)
	f.flag("logged_as_routine", e.Aside)
	f.flag("generic", e.Generic)
	f.flag("has_kind", e.Kind != "")
	f.flag("has_frames", len(e.Frames) > 0)
	f.flag("has_subject", e.Subject != "")
	f.flag("names_only_a_test", strings.HasPrefix(e.Message, "Test failed: "))
	f.flag("in_test", e.inTest)
	f.flag("ci_reason", e.finding.CIReason)
	f.flag("last_output", e.lastOutput)
	f.count("words", len(e.Words()))
	f.count("lines", e.occurrences[0].last-e.occurrences[0].first)
	f.count("repeats", len(e.occurrences)-1)
}

// placed is a candidate with its place in the run.
type placed struct {
	*entry
	// at is the occurrence that is shown, and step the index of its failed step, or -1.
	at   *occurrence
	step int
	// severity is its detail, or what its level and its step say instead.
	severity detail
	features features
}

func (t *scannedText) place(e *entry) *placed {
	c := &placed{entry: e, severity: e.detail()}
	c.at, c.step = t.steps.placeOf(e)
	switch wentOn := e.Aside || (e.level == logtext.LevelWarning && !e.inTest); {
	case wentOn, c.step < 0 && len(t.steps.failed) > 0:
		c.severity = min(c.severity, detailMention)
	case e.level == logtext.LevelFatal && c.severity > detailSummary:
		c.severity = detailFatal
	}
	return c
}

// featuresOfAll returns the features of each candidate. It also shows each at its occurrence in
// a failed step, and sets aside those in the other steps.
func (t *scannedText) featuresOfAll() []features {
	candidates, byStep := make([]*placed, len(t.candidates)), map[int][]*placed{}
	for i, e := range t.candidates {
		c := t.place(e)
		candidates[i], byStep[c.step] = c, append(byStep[c.step], c)
	}
	for _, step := range byStep {
		slices.SortStableFunc(step, func(a, b *placed) int { return a.at.first - b.at.first })
		for i, c := range step {
			c.features.describe(c.entry)
			c.features.add("severity", float64(c.severity)/2)
			t.locate(&c.features, c)
			c.features.compare(c, step[:i], step[i+1:], t.scope())
		}
	}
	all := make([]features, len(candidates))
	for i, c := range candidates {
		all[i] = c.features
		c.Span, c.Aside = c.at.Span, c.Aside || (len(t.steps.failed) > 0 && c.step != 0)
	}
	return all
}

// scope starts the names of the features that count differently in a CI run's failed step and in any other text.
func (t *scannedText) scope() string {
	if len(t.steps.failed) > 0 {
		return "step."
	}
	return "text."
}

// locate adds where a failure stands in the run.
func (t *scannedText) locate(f *features, c *placed) {
	region, closing := lineRange{0, t.lines - 1}, t.steps.recent
	if c.step >= 0 {
		region, closing = t.steps.failed[c.step].lineRange, t.steps.failed[c.step].tail
	} else if len(t.steps.failed) > 0 {
		f.flag("outside_failed_step", true)
		f.flag("after_failed_step", c.at.first > t.steps.failed[0].last)
		f.count("lines_to_failed_step", t.steps.failed[0].first-c.at.last)
		return
	}
	f.flag("in_later_failed_step", c.step > 0)
	latest := c.at
	for i := range c.occurrences {
		if region.holds(c.occurrences[i].last) {
			latest = &c.occurrences[i]
		}
	}
	f.count("lines_to_end", region.last-latest.last)
	f.count(t.scope()+"lines_to_end", region.last-latest.last)
	f.add("far_from_end", math.Max(0, math.Log1p(float64(region.last-latest.last))-4)/2)
	f.count(t.scope()+"lines_from_start", c.at.first-region.first)
	f.count("recurs_over_lines", latest.first-c.at.first)
	f.flag(t.scope()+"recurs_to_the_end", len(c.occurrences) > 2 && 5*(region.last-latest.last) < latest.first-c.at.first)
	f.flag("run_went_on_to_a_success", anyHolds(t.survival.beforeSuccess, latest.last))
	f.flag("named_at_the_end", c.isNamedIn(closing))
}

// isNamedIn reports whether some lines other than its own name a failure's test.
func (c *placed) isNamedIn(lines []outputLine) bool {
	name := lex.AfterLast(c.at.test, ".:/")
	return len(name) > 4 && slices.ContainsFunc(lines, func(l outputLine) bool { return !c.at.holds(l.at) && strings.Contains(l.Text, name) })
}

// compare adds how a failure stands to the others of its step.
func (f *features) compare(c *placed, before, after []*placed, scope string) {
	const near = 3
	alike := func(o *placed) bool { return o.finding.Form == c.finding.Form && o.Dialect == c.Dialect }
	asSevere := func(o *placed) bool { return o.severity >= max(c.severity, detailLine) }
	moreSevere := func(o *placed) bool { return o.severity > max(c.severity, detailSummary) }
	f.flag("first_of_its_form", !slices.ContainsFunc(before, alike))
	f.flag(scope+"first_as_severe", !slices.ContainsFunc(before, asSevere))
	f.flag("more_severe_after", slices.ContainsFunc(after, moreSevere))
	if len(after) > 0 {
		next := after[0]
		f.flag("leads_to_a_failure", next.at.first-c.at.last <= near)
		f.flag("leads_to_a_summary", next.at.first-c.at.last <= near && (next.finding.Form == dialect.Summary || next.Generic))
	}
}
