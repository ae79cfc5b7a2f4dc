package digest

import (
	"strings"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
)

// OutcomeCredit goes before the name of the report that an outcome is from.
const OutcomeCredit = "The outcome is from another report of the same bug:"

// OwnOutcome gives a report's own outcome, for an answer that shows another report's.
func OwnOutcome(o *store.Outcome) string { return "This report alone says: " + o.Summary + "." }

// NoteCredit goes before the name of a report that gave part of a note.
func NoteCredit(source answer.NoteSource) string {
	names := strings.NewReplacer("affected", "affected versions", "fixed_in", "fixed versions", "flake", "flake mark")
	last := len(source.Fields) - 1
	list := names.Replace(joined(" and ", strings.Join(source.Fields[:max(last, 0)], ", "), strings.Join(source.Fields[max(last, 0):], "")))
	verb := "is"
	if last > 0 || strings.HasSuffix(list, "versions") {
		verb = "are"
	}
	return "The " + list + " " + verb + " from a note on another report of the same bug:"
}

func (d *digest) outcomeCredit(c *answer.Credits) {
	if c.OutcomeFrom != nil {
		d.paragraph(OutcomeCredit, d.reportLink(*c.OutcomeFrom)+".", d.text(OwnOutcome(c.OwnOutcome)))
	}
}

// ending formats an outcome for a list item. from is the other report that the outcome comes from, or nil.
func (d *digest) ending(o *store.Outcome, from *answer.Reference) string {
	if from == nil {
		return d.text(o.Summary)
	}
	return d.text(o.Summary) + ", from " + d.reportLink(*from)
}
