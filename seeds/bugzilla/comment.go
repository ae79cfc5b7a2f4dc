package bugzilla

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

type comment struct {
	BugID values `json:"bug_id" xml:"-"`
	// Count is 0 for the description. Old versions do not give it.
	Count   values      `json:"count" xml:"comment_count"`
	Text    string      `json:"text" xml:"thetext"`
	Private record.Flag `json:"is_private" xml:"isprivate,attr"`
	Created dates.Time  `json:"creation_time" xml:"bug_when"`
	Who     account     `json:"-" xml:"who"`
	Creator string      `json:"creator" xml:"-"`

	// Older names in JSON.
	Time   dates.Time `json:"time" xml:"-"`
	Author string     `json:"author" xml:"-"`
}

type account struct {
	Login    string `json:"name" xml:",chardata"`
	RealName string `json:"real_name" xml:"name,attr"`
}

func (c *comment) count() (int, bool) {
	n, err := strconv.Atoi(c.Count.first())
	return n, err == nil
}

func (c *comment) login() string { return cmp.Or(c.Who.Login, c.Creator, c.Author) }

// author leaves out a login's domain, as Bugzilla does for visitors.
func (c *comment) author() string {
	user, _, _ := strings.Cut(c.login(), "@")
	return strings.TrimSpace(cmp.Or(c.Who.RealName, user))
}

func (c *comment) date() dates.Time {
	if c.Created.IsZero() && c.Created.Err == nil {
		return c.Time
	}
	return c.Created
}

// addThread adds a bug's comments, and reports whether its description was among them.
// A private description becomes a private comment, so that the rest of the bug can be public.
func addThread(r *record.Record, thread []comment) (described bool) {
	sortThread(thread)
	for i, c := range thread {
		if count, ok := c.count(); ok {
			i = count
		}
		isDescription := i == 0 && !described
		described = described || isDescription
		c.addTo(r, isDescription)
	}
	return described
}

func (c *comment) addTo(r *record.Record, isDescription bool) {
	created := r.Date(c.date())
	if isDescription && r.Report.Created.IsZero() {
		r.Report.Created = created
	}
	if isDescription && !bool(c.Private) {
		r.Report.Body = c.Text
		return
	}
	r.AddComment(store.Comment{Author: c.author(), Created: created, Body: c.Text}, bool(c.Private))
}

// sortThread sorts comments oldest first, whatever order the exporting user prefers.
func sortThread(thread []comment) {
	switch {
	case !slices.ContainsFunc(thread, func(c comment) bool { _, ok := c.count(); return !ok }):
		slices.SortStableFunc(thread, func(a, b comment) int {
			m, _ := a.count()
			n, _ := b.count()
			return cmp.Compare(m, n)
		})
	case !slices.ContainsFunc(thread, func(c comment) bool { return c.date().IsZero() }):
		slices.SortStableFunc(thread, func(a, b comment) int { return a.date().Compare(b.date().Time) })
	}
}
