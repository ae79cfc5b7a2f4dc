package gitlab

import (
	"cmp"
	"errors"
	"regexp"
	"slices"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// The system notes that say something of the outcome, in their present and older wordings.
var (
	duplicateNote = regexp.MustCompile(`(?i)^marked this \w+ as a duplicate of (\S*)#(\d+)`)
	closingNote   = regexp.MustCompile(`(?i)^(?:status changed to )?closed (?:via|by|with) \S`)
	closingChange = regexp.MustCompile(`(?:merge request (\S*)!(\d+)|commit (?:(\S+)@)?([0-9a-f]{7,}))\b`)
	movingNote    = regexp.MustCompile(`(?i)^(?:moved to (\S*)#(\d+)|promoted to epic )`)
	// A moved issue's successor gets copies of its notes, and then this one.
	arrivalNote   = regexp.MustCompile(`(?i)^moved from \S*#\d`)
	reopeningNote = regexp.MustCompile(`(?i)^(?:status changed to )?reopened`)
)

type note struct {
	// On and IID say what the note belongs to.
	On  string `json:"noteable_type"`
	IID name   `json:"noteable_iid"`
	// The text is "body" in REST, and "note" in a project export.
	Body   string `json:"body"`
	Note   string `json:"note"`
	Author struct {
		Name     string `json:"name"`
		Username string `json:"username"`
	} `json:"author"`
	Created      dates.Time  `json:"created_at"`
	System       record.Flag `json:"system"`
	Internal     record.Flag `json:"internal"`
	Confidential record.Flag `json:"confidential"`

	// isEvent is set for a note that stands for a state event, and fix if that gives its merge request's URL.
	isEvent bool
	fix     string
}

// addTo adds what people wrote, and of what GitLab wrote only the outcome.
func (n *note) addTo(r *record.Record, at place) {
	text := cmp.Or(n.Body, n.Note)
	isComment := !bool(n.System)
	if n.System {
		e, ends := n.ending(text, at)
		if ends {
			e.set(&r.Report)
		}
		// Without a URL, only the thread can name the change.
		isComment = closingNote.MatchString(text) && (!n.isEvent || at.site == "")
	}
	if isComment {
		c := store.Comment{Author: cmp.Or(n.Author.Name, n.Author.Username), Created: r.Date(n.Created), Body: text}
		r.AddComment(c, bool(n.Internal || n.Confidential))
	}
}

// ending reads a system note. It links by number only within a project, since each numbers its issues from 1.
func (n *note) ending(text string, at place) (e ending, ends bool) {
	original, target, change := duplicateNote.FindStringSubmatch(text), movingNote.FindStringSubmatch(text), closingChange.FindStringSubmatch(text)
	switch {
	case original != nil && original[1] == "":
		return ending{resolution: duplicate, original: original[2]}, true
	case original != nil:
		return ending{resolution: duplicate, original: at.url(original[1], "issues", original[2])}, true
	case target != nil && target[2] == "":
		return ending{resolution: moved}, true
	case target != nil:
		return ending{resolution: moved, movedTo: at.url(target[1], "issues", target[2])}, true
	case change == nil || !closingNote.MatchString(text):
		return ending{}, reopeningNote.MatchString(text) || arrivalNote.MatchString(text)
	case change[2] != "":
		return ending{fix: cmp.Or(n.fix, at.url(change[1], "merge_requests", change[2]))}, true
	default:
		return ending{fix: at.url(change[3], "commit", change[4])}, true
	}
}

// stateEvent took the place of the system notes for closing and reopening.
type stateEvent struct {
	State        string     `json:"state"`
	Created      dates.Time `json:"created_at"`
	Commit       string     `json:"source_commit"`
	MergeRequest struct {
		IID    name   `json:"iid"`
		WebURL string `json:"web_url"`
	} `json:"source_merge_request"`
}

func (e *stateEvent) note() note {
	n := note{Body: e.State, Created: e.Created, System: true, isEvent: true, fix: e.MergeRequest.WebURL}
	if e.MergeRequest.IID != "" {
		n.Body += " via merge request !" + string(e.MergeRequest.IID)
	} else if e.Commit != "" {
		n.Body += " via commit " + e.Commit
	}
	return n
}

// thread returns the issue's notes and changes of state, oldest first.
func (is *issue) thread() []note {
	thread := is.Notes
	for _, e := range is.StateEvents {
		thread = append(thread, e.note())
	}
	if !slices.ContainsFunc(thread, func(n note) bool { return n.Created.IsZero() }) {
		slices.SortStableFunc(thread, func(a, b note) int { return a.Created.Compare(b.Created.Time) })
	}
	return thread
}

// readNote reads a note from REST, which names neither its site nor its project's path.
func readNote(n note) record.Record {
	switch {
	case n.On != "Issue" && n.On != "WorkItem":
		return record.Record{Skip: "note that is not on an issue"}
	case n.IID == "":
		return record.Record{Err: errors.New(`the note has no "noteable_iid" to name its issue`)}
	}
	r := record.Record{Source: source, Fragment: true, Report: store.Report{Key: store.Key{ID: string(n.IID)}}}
	n.addTo(&r, place{})
	if bool(n.System) && len(r.Report.Comments) == 0 && r.Report.Resolution == "" {
		return record.Record{Skip: "system note"}
	}
	return r
}
