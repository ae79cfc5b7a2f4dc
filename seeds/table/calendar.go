package table

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
)

const (
	// maxHeld is how many bytes of rows wait for a date that tells day from month.
	maxHeld = 64 << 20
	// maxHeldOnceKnown is how many wait once the order is known, in case the file contradicts itself.
	maxHeldOnceKnown = 4 << 20
	// draftSize is roughly what holding a row costs beyond its text.
	draftSize = 1 << 10

	datesAdvice = "import again with --dates dmy or --dates mdy"
)

// dateCell is one date of a row, as written and as parsed.
type dateCell struct {
	field field
	// comment is the index of the comment, for fieldComment.
	comment int
	text    string
	line    int
	date    dates.Date
	err     error
}

func newDateCell(f field, text string, line int) dateCell {
	date, err := dates.ParseCell(text)
	return dateCell{field: f, text: text, line: line, date: date, err: err}
}

// calendar reads the dates of one file, all in the same order of day and month.
type calendar struct {
	given dates.Order
	// These are the first dates that make sense only in one order, that were left
	// out for having two meanings, and that were unreadable.
	dayFirst, monthFirst, ambiguous, unreadable *dateCell
	unreadableCount                             int
	// usedOrder is the order that ambiguous dates were read in, if any were.
	usedOrder dates.Order
}

// date turns drafts into records, holding them back while later rows may tell
// what their dates mean. It ends with the notices about the file's dates.
func (c *calendar) date(drafts iter.Seq[draft]) iter.Seq[record.Record] {
	return func(yield func(record.Record) bool) {
		var held []draft
		size := 0
		for d := range drafts {
			c.learn(d.dateCells)
			held, size = append(held, d), size+d.size+draftSize
			for len(held) > 0 && !c.waits(&held[0], size) {
				if !yield(c.finish(held[0])) {
					return
				}
				size -= held[0].size + draftSize
				held[0], held = draft{}, held[1:]
			}
		}
		for _, d := range held {
			if !yield(c.finish(d)) {
				return
			}
		}
		slices.Values(c.notices())(yield)
	}
}

func (c *calendar) learn(dateCells []dateCell) {
	for _, s := range dateCells {
		switch proves := s.date.Proves(); {
		case proves == dates.DayFirst:
			c.dayFirst = cmp.Or(c.dayFirst, &s)
		case proves == dates.MonthFirst:
			c.monthFirst = cmp.Or(c.monthFirst, &s)
		case s.err != nil && s.field != fieldOtherDate:
			c.unreadable = cmp.Or(c.unreadable, &s)
			c.unreadableCount++
		}
	}
}

// order returns the order of day and month, as far as it is known.
func (c *calendar) order() dates.Order {
	switch {
	case c.given != dates.Unknown || (c.dayFirst == nil) == (c.monthFirst == nil):
		return c.given
	case c.dayFirst != nil:
		return dates.DayFirst
	default:
		return dates.MonthFirst
	}
}

// waits reports whether the oldest draft is held back, when so many bytes are.
func (c *calendar) waits(oldest *draft, size int) bool {
	limit := maxHeld
	if c.dayFirst != nil || c.monthFirst != nil {
		limit = maxHeldOnceKnown
	}
	return c.given == dates.Unknown && size <= limit &&
		slices.ContainsFunc(oldest.dateCells, func(s dateCell) bool { return s.date.Ambiguous() })
}

// finish gives a draft its dates. Of two columns for one date, the first counts.
func (c *calendar) finish(d draft) record.Record {
	for _, s := range d.dateCells {
		if s.field == fieldOtherDate {
			continue
		}
		t, ok := s.date.In(c.order())
		switch {
		case !ok:
			c.ambiguous = cmp.Or(c.ambiguous, &s)
		case s.field == fieldCreated:
			d.Report.Created = cmp.Or(d.Report.Created, t)
		case s.field == fieldUpdated:
			d.Report.Updated = cmp.Or(d.Report.Updated, t)
		default:
			d.Report.Comments[s.comment].Created = t
		}
		if s.date.Ambiguous() {
			c.usedOrder = cmp.Or(c.usedOrder, c.order())
		}
	}
	return d.Record
}

func (c *calendar) notices() []record.Record {
	var notices []record.Record
	if s, text := c.orderNotice(); s != nil {
		notices = append(notices, record.Record{Position: position(s.line), Notice: text})
	}
	if s := c.unreadable; s != nil {
		text := fmt.Sprintf("%v, so it was left out", s.err)
		if c.unreadableCount > 1 {
			text += fmt.Sprintf(", with %d more", c.unreadableCount-1)
		}
		notices = append(notices, record.Record{Position: position(s.line), Notice: text})
	}
	return notices
}

// orderNotice says what is doubtful about the order of day and month, and at which date.
func (c *calendar) orderNotice() (*dateCell, string) {
	const against = "%q cannot be read with --dates %v, so it was read the other way round; check the order"
	switch {
	case c.given == dates.DayFirst && c.monthFirst != nil:
		return c.monthFirst, fmt.Sprintf(against, c.monthFirst.text, c.given)
	case c.given == dates.MonthFirst && c.dayFirst != nil:
		return c.dayFirst, fmt.Sprintf(against, c.dayFirst.text, c.given)
	case c.dayFirst != nil && c.monthFirst != nil:
		return c.dayFirst, c.contradiction()
	case c.ambiguous != nil && c.order() != dates.Unknown:
		return c.ambiguous, fmt.Sprintf("dates such as %q were left out, because only a much later row tells day from month; import again with --dates %v",
			c.ambiguous.text, c.order())
	case c.ambiguous != nil:
		return c.ambiguous, fmt.Sprintf("nothing in the file tells day from month in %q, so such dates were left out; %s", c.ambiguous.text, datesAdvice)
	}
	return nil, ""
}

func (c *calendar) contradiction() string {
	text := fmt.Sprintf("the file contradicts itself: %q has the day first, but %q on line %d has the month first",
		c.dayFirst.text, c.monthFirst.text, c.monthFirst.line)
	if c.usedOrder != dates.Unknown {
		text += fmt.Sprintf("; earlier dates were read as %v", c.usedOrder)
	}
	if c.ambiguous != nil {
		text += fmt.Sprintf("; dates such as %q were left out; %s", c.ambiguous.text, datesAdvice)
	}
	return text
}
