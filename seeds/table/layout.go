package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/store/lists"
)

// layout says which columns hold which fields.
type layout struct {
	dialect *dialect
	names   []string
	// columns lists the columns of each field, those with the best name first.
	columns [fieldCount][]int
}

// newLayout reads a header. It reports false if the columns cannot make a report.
func newLayout(names []string) (*layout, bool) {
	if len(names) < 2 || startsLikeData(names[0]) {
		return nil, false
	}
	keys := lists.Map(names, nameKey)
	l := &layout{dialect: dialectOf(keys), names: names}
	ranks := make([]int, len(names))
	for i, key := range keys {
		if m, ok := l.dialect.meaningOf(key); ok {
			l.columns[m.field], ranks[i] = append(l.columns[m.field], i), m.rank
		}
	}
	for _, columns := range l.columns {
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(ranks[a], ranks[b]) })
	}
	// A second id counts in another series, so it cannot stand in for the first.
	if ids := l.columns[fieldID]; len(ids) > 1 {
		l.columns[fieldID] = ids[:1]
	}
	// Beside a title, a summary is the description.
	if titles := l.columns[fieldTitle]; len(titles) > 1 && !l.has(fieldBody) && keys[titles[0]] != keys[titles[1]] {
		l.columns[fieldTitle], l.columns[fieldBody] = titles[:1], titles[1:]
	}
	return l, l.has(fieldTitle) && l.fieldCount() > 1 || l.has(fieldBody) && l.has(fieldID)
}

// startsLikeData recognises JSON and XML, whose punctuation nameKey would ignore.
func startsLikeData(name string) bool { return name != "" && strings.ContainsAny(name[:1], "{[<") }

func (l *layout) width() int { return len(l.names) }

func (l *layout) has(f field) bool { return len(l.columns[f]) > 0 }

// fieldCount counts the fields that have a column.
func (l *layout) fieldCount() int {
	return len(lists.Filter(l.columns[:], func(columns []int) bool { return len(columns) > 0 }))
}

// values returns the cells of a field that are not empty.
func (l *layout) values(r row, f field) []string {
	return lists.Texts(l.columns[f], func(column int) string { return l.cell(r, column) })
}

// value returns the first of a field's values.
func (l *layout) value(r row, f field) string { return cmp.Or(l.values(r, f)...) }

func (l *layout) cell(r row, column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return l.dialect.unescape(unguard(r.cells[column]))
}

// repeatedIn reads a row that is a header again, as where exports were joined.
// Its columns may differ: Jira writes as many as each export needs.
func (l *layout) repeatedIn(r row) (*layout, bool) {
	name := l.names[slices.Concat(l.columns[fieldTitle], l.columns[fieldBody])[0]]
	isName := func(cell string) bool { return strings.EqualFold(strings.Trim(cell, "\ufeff\""), name) }
	if !slices.ContainsFunc(r.cells, isName) {
		return nil, false
	}
	repeated, ok := newLayout(r.cells)
	return repeated, ok && repeated.fieldCount() >= min(l.fieldCount(), convincingFields)
}

func (l *layout) hasText(r row) bool {
	return l.value(r, fieldTitle) != "" || l.value(r, fieldBody) != "" || l.value(r, fieldDetail) != ""
}

// overflows reports whether a row has values beyond the last column.
func (l *layout) overflows(r row) bool {
	return len(r.cells) > l.width() && cmp.Or(r.cells[l.width():]...) != ""
}

var (
	// footer starts the rows that trackers, databases and people put below a table.
	footer = regexp.MustCompile("(?i)^(?:(?:generated|exported|printed) (?:at|on|by|from)\\b|totals?:|page \\d|end of (?:report|export|file)$|" +
		"\\(?\\d+ (?:rows?|bugs?|issues?|records?|results?)(?: found| selected| affected)?[.)]?$|```|[-=+]{3,}$)")
	total = regexp.MustCompile(`(?i)^(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale|totaal|итого):?$`)
)

// isFooter recognises a row that tells of the table, not of a report.
func (l *layout) isFooter(r row) bool {
	first, id := cmp.Or(r.cells...), l.value(r, fieldID)
	switch {
	case total.MatchString(first):
		// The ids may have been added up with everything else.
		return l.value(r, fieldBody) == "" && l.value(r, fieldStatus) == ""
	case isID(id):
		return false
	case !l.hasText(r):
		return true
	case l.has(fieldID):
		return r.filled() == 1 && r.cells[0] != "" || r.filled() <= 2 && footer.MatchString(first)
	default:
		return r.filled() == 1 && footer.MatchString(first)
	}
}
