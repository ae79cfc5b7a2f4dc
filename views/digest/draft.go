package digest

import (
	"cmp"
	"strings"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views/words"
)

// Draft writes a bug report for a.Failures[failure], with its title on the first
// line. It returns "" if there is no such failure.
func Draft(a *answer.Answer, failure int, f Format) string {
	if failure < 0 || failure >= len(a.Failures) {
		return ""
	}
	failed := &a.Failures[failure]
	d := digest{writer: writer{markup: f.markup()}}
	d.heading(2, d.text(failed.Summary))
	where := ""
	if failed.Context != "" {
		where = "in " + d.code(failed.Context)
	}
	d.paragraph(d.label("What failed"), d.code(failed.Summary), where)
	d.block(cmp.Or(failed.Excerpt, failed.Summary))
	d.paragraph(d.label("Seen"), "It occurs "+words.Times(max(failed.Count, 1))+" in this log.", history(failed.Seen))
	d.paragraph(d.label("Signature"), d.code(failed.Signature))
	d.list("Similar reports", d.matchLines(failed.Matches))
	d.paragraph(d.label("Version"))
	d.paragraph(d.label("Steps to reproduce"))
	return d.String()
}

func history(seen store.Seen) string {
	if seen.Count == 0 {
		return ""
	}
	when := "since " + words.Day(seen.First)
	if last := words.Day(seen.Last); last == words.Day(seen.First) {
		when = "on " + last
	} else {
		when += ", last on " + last
	}
	var spread []string
	if seen.Jobs > 1 {
		spread = append(spread, "in "+words.Count(seen.Jobs, "job"))
	}
	if seen.Branches > 1 {
		spread = append(spread, "on "+words.Number(seen.Branches)+" branches")
	}
	return joined(", ", "It was seen "+words.Times(seen.Count)+" before, "+when, strings.Join(spread, " and ")) + "."
}
