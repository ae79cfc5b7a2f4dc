package digest

import (
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
)

// Comment writes the comment that tells a new bug's readers which earlier report has its failure. page is that report's
// address in Seenit, or "". Notes are left out, since they were written for Seenit's users only. The comment names
// m.OutcomeFrom, so the caller must check that the readers may know of that report too.
func Comment(f *answer.Failure, m *answer.Match, tracker string, format Format, page string) string {
	d := digest{writer: writer{markup: format.markup()}, home: tracker}
	d.page = func(key store.Key) string {
		if key != m.Key {
			return ""
		}
		return page
	}
	d.paragraph("This failure has been reported before:", joined(" — ", d.reportLink(m.Reference), d.text(m.Title)))
	d.outcome(&m.Outcome)
	d.outcomeCredit(&m.Credits)
	if len(f.Causes) > 1 {
		d.paragraph("Other reports with this failure ended differently, so the cause may be another.")
	}
	d.paragraph(d.label("The line that matches"))
	d.block(f.Summary)
	if page != "" {
		d.paragraph(d.label("More"), d.link(page, page))
	}
	d.paragraph(store.OwnMark)
	return d.String()
}
