package dates

import (
	"fmt"
	"strings"
	"time"
)

// Order says which of day and month comes first in a date such as 01/02/2024.
type Order string

// The orders.
const (
	Unknown    Order = ""
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// ParseOrder reads "dmy" or "mdy". A blank or "auto" is Unknown.
func ParseOrder(s string) (Order, error) {
	switch order := Order(strings.ToLower(strings.TrimSpace(s))); order {
	case Unknown, "auto":
		return Unknown, nil
	case DayFirst, MonthFirst:
		return order, nil
	}
	return Unknown, fmt.Errorf("the order of dates is dmy or mdy, not %q", s)
}

// Date is a written date, with its meaning in each order. The zero Date is a blank.
type Date struct {
	// Either is zero when the date makes no sense in that order.
	dayFirst, monthFirst time.Time
	// dotted dates have the day first wherever they are the custom.
	dotted bool
}

func exactly(t time.Time) Date { return Date{dayFirst: t, monthFirst: t} }

// IsZero reports whether the date is a blank.
func (d Date) IsZero() bool { return d.dayFirst.IsZero() && d.monthFirst.IsZero() }

// Ambiguous reports whether the date has two meanings.
func (d Date) Ambiguous() bool { return d.Proves() == Unknown && !d.dayFirst.Equal(d.monthFirst) }

// Proves returns the only order in which the date makes sense, or Unknown.
func (d Date) Proves() Order {
	switch {
	case d.dayFirst.IsZero() == d.monthFirst.IsZero():
		return Unknown
	case d.monthFirst.IsZero():
		return DayFirst
	default:
		return MonthFirst
	}
}

// In returns what the date means in a file of the given order. A date with one
// meaning has it in any order. It reports false when only a guess could tell.
func (d Date) In(order Order) (time.Time, bool) {
	if !d.Ambiguous() {
		order = d.Proves()
	} else if order == Unknown && !d.dotted {
		return time.Time{}, false
	}
	if order == MonthFirst {
		return d.monthFirst, true
	}
	return d.dayFirst, true
}
