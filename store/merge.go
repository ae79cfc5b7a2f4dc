package store

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// merged returns the report with what an entry adds to it. Where both say
// something, the later record wins; what only one says is never lost.
func (r *Report) merged(e *Entry) Report {
	later, earlier := &e.Report, r
	if e.Fragment || e.predates(r) {
		later, earlier = r, &e.Report
	}
	m := Report{
		Key:         r.Key,
		URL:         cmp.Or(later.URL, earlier.URL),
		Title:       cmp.Or(later.Title, earlier.Title),
		Body:        cmp.Or(later.Body, earlier.Body),
		Project:     cmp.Or(later.Project, earlier.Project),
		Component:   cmp.Or(later.Component, earlier.Component),
		Versions:    orList(later.Versions, earlier.Versions),
		Labels:      orList(later.Labels, earlier.Labels),
		Created:     cmp.Or(later.Created, earlier.Created),
		Updated:     cmp.Or(later.Updated, earlier.Updated),
		Comments:    mergeComments(r.Comments, e, later != r || e.Fragment),
		Attachments: mergeAttachments(r.Attachments, e.Attachments),
		Stub:        r.Stub && e.Fragment,
	}
	// Formats differ in their markup and in the precision of their times. That is no change.
	if sameWords(r.Body, e.Body) && r.Body != "" {
		m.Body = r.Body
	}
	if isCutFrom(later.Body, earlier.Body) {
		m.Body = earlier.Body
	}
	if bothDated(r, &e.Report) && r.Created.Sub(e.Created).Abs() <= zoneSlack && e.Created.Second() == 0 {
		m.Created = r.Created
	}
	if e.Fragment && r.yieldsTo(&e.Report) {
		later, earlier = earlier, later
		m.Project = cmp.Or(e.Project, r.Project)
	}
	m.mergeState(later, earlier)
	if m.Body != "" && e.Fragment {
		m.Comments = slices.DeleteFunc(m.Comments, func(c Comment) bool { return c.Body == m.Body })
	}
	return m
}

// predates reports whether a record is older than the stored one. A list without
// dates or descriptions that has a resolved bug as still open is taken to be.
func (r *Report) predates(stored *Report) bool {
	if !r.Updated.IsZero() || stored.Updated.IsZero() {
		return !r.Updated.IsZero() && r.Updated.Before(stored.Updated)
	}
	return r.Body == "" && isOpen(r.Status) && words(r.Status) != "reopened" && stored.Status != "" && !isOpen(stored.Status)
}

// isCutFrom reports whether a text is what a list or a spreadsheet's cell kept of a longer one.
func isCutFrom(cut, whole string) bool {
	const fullCell = 32_000
	cut = strings.TrimSpace(cut)
	return len(cut) < len(whole) && (len(cut) >= fullCell || strings.HasSuffix(cut, "...") || strings.HasSuffix(cut, "…")) &&
		strings.HasPrefix(words(whole), words(cut))
}

// yieldsTo reports whether a task's status becomes its bug's. Launchpad gives a
// bug one task for each project: the first speaks, unless it disowned the bug.
func (r *Report) yieldsTo(task *Report) bool {
	disowns := func(status string) bool {
		return slices.Contains([]string{"invalid", "wontfix", "opinion", "expired"}, words(status))
	}
	return task.Project == "" || r.Project == "" || task.Project == r.Project || (disowns(r.Status) && !disowns(task.Status))
}

// openStatuses are the statuses that a bug returns to when it is reopened.
var openStatuses = []string{
	"new", "open", "opened", "reopened", "unconfirmed", "confirmed", "assigned", "triaged", "inprogress", "todo", "backlog", "feedback",
}

func isOpen(status string) bool { return slices.Contains(openStatuses, words(status)) }

// mergeState sets how the bug stands. A resolution that the later record lacks
// is kept, since its format may have no place for one, unless the bug was reopened.
func (r *Report) mergeState(later, earlier *Report) {
	r.Status = cmp.Or(later.Status, earlier.Status)
	if isOpen(later.Status) && earlier.Status != "" && !isOpen(earlier.Status) {
		earlier = &Report{}
	}
	r.Resolution = cmp.Or(later.Resolution, earlier.Resolution)
	r.FixedIn, r.MovedTo = orList(later.FixedIn, earlier.FixedIn), cmp.Or(later.MovedTo, earlier.MovedTo)
	if r.FixedBy = later.FixedBy; len(r.FixedBy) == 0 {
		r.FixedBy = earlier.FixedBy
	}
	if r.DuplicateOf = later.DuplicateOf; r.DuplicateOf == "" && (earlier.Resolution == "" || sameWords(r.Resolution, earlier.Resolution)) {
		r.DuplicateOf = earlier.DuplicateOf
	}
}

func orList(preferred, other []string) []string {
	if len(preferred) > 0 {
		return preferred
	}
	return append([]string{}, other...)
}

// mergeComments returns the comments of both threads, each once. With edits, an
// incoming comment replaces the text of its stored self.
func mergeComments(stored []Comment, e *Entry, edits bool) []Comment {
	// A comment that comes alone does not show whether the thread has another from the same second.
	alone := e.Fragment && len(e.Comments) == 1
	isSame := func(a, b Comment) bool { return isSameComment(a, b) && (!alone || opensAlike(a.Body, b.Body)) }
	all := slices.Clone(stored)
	unmatched := make([]string, len(stored))
	for i, c := range stored {
		unmatched[i] = "=" + words(c.Body)
	}
	var strangers []Comment
	for _, c := range e.Comments {
		if i := slices.Index(unmatched, "="+words(c.Body)); i >= 0 {
			all[i].Author, all[i].Created, unmatched[i] = cmp.Or(all[i].Author, c.Author), cmp.Or(all[i].Created, c.Created), ""
		} else {
			strangers = append(strangers, c)
		}
	}
	for _, c := range strangers {
		i := 0
		for i < len(stored) && (unmatched[i] == "" || !isSame(stored[i], c)) {
			i++
		}
		if i == len(stored) {
			all = append(all, c)
		} else if unmatched[i] = ""; isCutFrom(all[i].Body, c.Body) || (edits && !isCutFrom(c.Body, all[i].Body)) {
			all[i].Body = c.Body
		}
	}
	if len(all) > len(stored) && !slices.ContainsFunc(all, func(c Comment) bool { return c.Created.IsZero() }) {
		slices.SortStableFunc(all, func(a, b Comment) int { return a.Created.Compare(b.Created) })
	}
	return all
}

// opening is how many letters of two comments are compared.
const opening = 20

func opensAlike(a, b string) bool {
	x, y := words(a), words(b)
	n := min(len(x), len(y), opening)
	return x[:n] == y[:n]
}

// isSameComment recognises a comment that was edited, or rendered by another format.
func isSameComment(a, b Comment) bool {
	if a.Created.IsZero() || b.Created.IsZero() {
		return false
	}
	if a.Created.Truncate(time.Second).Equal(b.Created.Truncate(time.Second)) && (a.Author == b.Author || a.Created.Second() != 0) {
		return true
	}
	// Without a time zone only the minute is sure to agree.
	x, y := words(a.Body), words(b.Body)
	return a.Created.Sub(b.Created).Abs() <= zoneSlack && a.Created.Minute()%15 == b.Created.Minute()%15 &&
		x[:min(len(x), opening)] == y[:min(len(y), opening)] && a.Created.Second()*b.Created.Second() == 0
}

func mergeAttachments(stored, incoming []Attachment) []Attachment {
	all := slices.Clone(stored)
	for _, a := range incoming {
		if !slices.Contains(stored, a) {
			all = append(all, a)
		}
	}
	return all
}

// words reduces a text to its letters and digits, in lower case.
func words(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func sameWords(a, b string) bool { return a == b || words(a) == words(b) }
