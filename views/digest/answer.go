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

// Pages gives the absolute addresses of Seenit's pages, or "" for one that a text's readers cannot reach.
type Pages interface {
	ReportURL(store.Key) string
	SignatureURL(signature string) string
}

// Answer writes an answer. It links to pages, which may be nil, for signatures and for reports with no address of their own.
func Answer(a *answer.Answer, f Format, pages Pages) string {
	d := digest{writer: writer{markup: f.markup()}, pages: pages}
	title, detail := Headline(a)
	d.opening(title, detail, a.Degraded, a.Pending)
	for i := range first(a.Failures, maxFailures) {
		d.failure(&a.Failures[i])
	}
	if more := max(len(a.Failures)-maxFailures, 0) + a.Omitted; more > 0 {
		d.paragraph("And " + words.Count(more, "less likely failure") + ".")
	}
	if len(a.Failures) == 0 {
		d.matches(a.StrongMatches(), nil)
	}
	if len(a.Survived) > 0 {
		d.paragraph("Left out: " + words.Count(len(a.Survived)+a.OmittedSurvived, "error") + " that the run survived.")
	}
	return d.String()
}

// digest writes the parts of an answer.
type digest struct {
	writer
	pages Pages
	// home is the tracker in which the text will be read, if that is known.
	home string
}

func (d *digest) failure(f *answer.Failure) {
	d.heading(4, "Line "+words.Number(f.Line)+": "+d.code(f.Summary))
	d.noLead(f.Matches, f.Signature, f.Reported)
	d.matches(f.Matches, first(f.Causes, maxListed))
}

// noLead says so if none of a failure's matches is worth showing in full.
func (d *digest) noLead(matches []answer.Match, signature string, reported bool) {
	if lead, _ := answer.Lead(matches); lead != nil {
		return
	}
	where := ""
	if reported && d.pages != nil {
		where = d.link(SeeSignature, d.pages.SignatureURL(signature)) + "."
	}
	d.paragraph(NoLead(reported), where)
}

func (d *digest) matches(matches []answer.Match, causes []answer.Cause) {
	lead, others := answer.Lead(matches)
	if lead != nil {
		d.lead(lead)
	}
	d.list("Reports with this failure ended differently", d.causeLines(causes))
	d.list(OthersTitle(lead), d.matchLines(slices.DeleteFunc(slices.Clone(others), func(m answer.Match) bool {
		return slices.ContainsFunc(causes, func(c answer.Cause) bool { return c.Key == m.Key })
	})))
}

// lead writes a match in full. Only a known one starts with its note and outcome, which would read as the answer.
func (d *digest) lead(m *answer.Match) {
	if m.Verdict == rank.Known {
		d.finding(m)
		d.reportLine(m)
		return
	}
	d.paragraph(OnlySimilar)
	d.reportLine(m)
	d.finding(m)
}

func (d *digest) finding(m *answer.Match) {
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
		d.paragraph(d.label("Advice"), d.text(Advice(m)), "See line "+words.Number(m.Advice.Line)+".")
	}
}

func (d *digest) reportLine(m *answer.Match) {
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
			sign = "only this one has " + d.code(c.Line)
		}
		lines = append(lines, joined(" — ", d.report(c.Reference), cause, d.ending(&c.Outcome, c.OutcomeFrom), versions, sign))
	}
	return lines
}

func (d *digest) matchLines(matches []answer.Match) (lines []string) {
	for _, m := range first(strong(matches), maxListed) {
		lines = append(lines, joined(" — ", d.report(m.Reference), certainty(&m), d.ending(&m.Outcome, m.OutcomeFrom)))
	}
	return lines
}

func (d *digest) report(r answer.Reference) string { return spaced(d.reportLink(r), d.text(r.Title)) }

func (d *digest) reportLink(r answer.Reference) string {
	page := ""
	if d.pages != nil {
		page = d.pages.ReportURL(r.Key)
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

func strong(matches []answer.Match) []answer.Match {
	return slices.DeleteFunc(slices.Clone(matches), func(m answer.Match) bool { return m.Verdict == rank.Weak })
}

func first[S ~[]E, E any](s S, n int) S {
	return s[:min(len(s), n)]
}
