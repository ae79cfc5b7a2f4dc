package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/rank"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/views/words"
)

// These keep an answer short enough for a comment.
const (
	maxFailures = 3
	maxListed   = 4
)

// Answer writes an answer. link returns the absolute address of a report's page in Seenit, or "".
// It is used for reports with no address of their own, and may be nil.
func Answer(a *answer.Answer, f Format, link func(store.Key) string) string {
	d := digest{writer: writer{markup: f.markup()}, page: link}
	title, detail := Headline(a)
	d.opening(title, detail, a.Degraded, a.Pending)
	for i := range first(a.Failures, maxFailures) {
		d.failure(&a.Failures[i])
	}
	if more := max(len(a.Failures)-maxFailures, 0) + a.Omitted; more > 0 {
		d.paragraph("And " + words.Count(more, "less likely failure") + ".")
	}
	if len(a.Failures) == 0 {
		d.list("Reports", d.matchLines(a.Matches))
	}
	if len(a.Survived) > 0 {
		d.paragraph("Left out: " + words.Count(len(a.Survived)+a.OmittedSurvived, "error") + " that the run survived.")
	}
	return d.String()
}

// digest writes the parts of an answer.
type digest struct {
	writer
	page func(store.Key) string
	// home is the tracker in which the text will be read, if that is known.
	home string
}

func (d *digest) failure(f *answer.Failure) {
	d.heading(4, "Line "+words.Number(f.Line)+": "+d.code(f.Summary))
	matches := strong(f.Matches)
	if len(matches) == 0 {
		d.paragraph("No report has this failure.")
		return
	}
	d.best(&matches[0])
	others := matches[1:]
	if len(f.Causes) > 1 {
		causes := first(f.Causes, maxListed)
		d.list("Reports with this failure ended differently", d.causeLines(causes))
		others = slices.DeleteFunc(others, func(m answer.Match) bool {
			return slices.ContainsFunc(causes, func(c answer.Cause) bool { return c.Key == m.Key })
		})
	}
	d.list("Other matches", d.matchLines(others))
}

func (d *digest) best(m *answer.Match) {
	if m.Verdict != rank.Known {
		// Said first, or the note below would read as the answer.
		d.paragraph("The closest report is only similar, so its answer may not apply.")
	}
	if m.Note != nil {
		d.note(m.Note)
	}
	for _, source := range m.NoteFrom {
		d.paragraph(d.text(NoteCredit(source)), d.reportLink(source.Reference)+".")
	}
	if m.Outcome.Summary != "" && (m.Note == nil || m.Outcome.Kind != store.Unknown) {
		d.outcome(&m.Outcome)
		d.outcomeCredit(&m.Credits)
	}
	if m.Advice != nil {
		d.paragraph(d.label("Advice"), d.text(m.Advice.Summary), "See line "+words.Number(m.Advice.Line)+".")
	}
	via := ""
	if m.Via != nil {
		via = "through its duplicate " + d.reportLink(*m.Via)
	}
	d.paragraph(d.label("Report"), joined(" — ", d.report(m.Reference), joined(", ", certainty(m), via)))
}

// opening writes a headline, and warns if the search engine or some reports were unavailable.
func (d *digest) opening(title, detail string, degraded bool, pending int) {
	d.heading(3, d.text(title))
	d.paragraph(d.text(detail))
	if degraded {
		d.paragraph(Degraded)
	}
	if pending > 0 {
		d.paragraph("Indexing was under way: " + words.Count(pending, "report") + " could not be matched.")
	}
}

func (d *digest) outcome(o *store.Outcome) {
	fixes := lists.Map(first(o.Fixes, maxListed), func(fix string) string { return d.link(fix, fix) })
	d.paragraph(d.label("Outcome"), joined(" — ", d.text(o.Summary), spaced(fixes...)))
}

func (d *digest) note(n *store.Note) {
	d.prose("Cause", n.Cause)
	d.prose("Workaround", n.Workaround)
	d.prose("Fix", n.Fix)
	if n.Flake {
		d.paragraph(d.label("Flake"), "A retry usually cures it.")
	}
	if len(n.FixedIn) > 0 {
		d.paragraph(d.label("Fixed in"), d.text(strings.Join(n.FixedIn, ", ")))
	}
}

func (d *digest) causeLines(causes []answer.Cause) (lines []string) {
	for _, c := range causes {
		var cause, versions, sign string
		if c.Note != nil {
			cause = d.text(gist(c.Note.Cause))
		}
		if len(c.Versions) > 0 {
			versions = "seen in " + d.text(strings.Join(c.Versions, ", "))
		}
		if c.Line != "" && c.InPaste {
			sign = "like this log, it has " + d.code(c.Line)
		} else if c.Line != "" {
			sign = "unlike this log, it has " + d.code(c.Line)
		}
		lines = append(lines, joined(" — ", d.report(c.Reference), cause, d.ending(&c.Outcome, c.OutcomeFrom), versions, sign))
	}
	return lines
}

func (d *digest) matchLines(matches []answer.Match) (lines []string) {
	for _, m := range first(strong(matches), maxListed) {
		lines = append(lines, joined(" — ", d.report(m.Reference), d.ending(&m.Outcome, m.OutcomeFrom), certainty(&m)))
	}
	return lines
}

func (d *digest) report(r answer.Reference) string { return spaced(d.reportLink(r), d.text(r.Title)) }

func (d *digest) reportLink(r answer.Reference) string {
	page := ""
	if d.page != nil {
		page = d.page(r.Key)
	}
	return d.link(d.name(r.Key), cmp.Or(webAddress(r.URL), page))
}

// name writes a key as the users of its tracker would.
func (d *digest) name(key store.Key) string {
	_, repository, inRepository := strings.Cut(key.Tracker, "~")
	numbered := strings.Trim(key.ID, "0123456789") == ""
	switch atHome := d.home != "" && key.Tracker == d.home; {
	case atHome && !numbered:
		return key.ID
	case atHome && d.markup == markdown{}:
		return "#" + key.ID
	case atHome:
		return "bug " + key.ID
	case inRepository && numbered:
		return strings.ReplaceAll(repository, "~", "/") + "#" + key.ID
	}
	return key.String()
}

func certainty(m *answer.Match) string { return string(m.Verdict) + ", " + Grounds(m) }

// Grounds says what a match rests on: a correction, a rule or a measured confidence.
func Grounds(m *answer.Match) string {
	switch m.Basis {
	case answer.ByCorrection:
		return "confirmed by a person"
	case answer.ByRule:
		return "by a rule"
	}
	return words.Percent(m.Confidence) + " confidence"
}

func strong(matches []answer.Match) []answer.Match {
	return slices.DeleteFunc(slices.Clone(matches), func(m answer.Match) bool { return m.Verdict == rank.Weak })
}

func first[S ~[]E, E any](s S, n int) S {
	return s[:min(len(s), n)]
}
