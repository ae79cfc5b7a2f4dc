package launchpad

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// JSON are the shapes of the API. A bug's status is in its tasks, and its thread in its messages.
var JSON = []record.JSONFormat{
	{Recognises: isBug, Read: readBug},
	{Recognises: isTask, Read: record.Reader(readTask)},
	{Recognises: isMessage, Read: record.Reader(readMessage)},
	{Recognises: isMetadata, Read: skipMetadata},
}

func isBug(o *record.Object) bool {
	return o.HasAny("title", "description") && !o.Has("bug_link") &&
		o.HasAny("bug_tasks_collection_link", "duplicate_of_link", "users_affected_count", "security_related")
}

func isTask(o *record.Object) bool {
	return o.Has("status") && (o.Has("bug_link") && o.HasAny("target_link", "self_link", "resource_type_link") ||
		o.Has("bug_target_name") && o.HasAny("bug_link", "self_link", "web_link"))
}

func isMessage(o *record.Object) bool {
	return o.Has("content", "owner_link") && o.HasAny("self_link", "web_link")
}

// isMetadata recognises a bug's attachments, activity, watches and subscriptions, some of which have a title of their own.
func isMetadata(o *record.Object) bool {
	return o.Has("bug_link", "resource_type_link") && !o.HasAny("status", "content")
}

func skipMetadata(*record.Object) record.Record {
	return record.Record{Skip: "not a bug, task or message"}
}

// essentials are the fields without which a bug cannot be stored safely.
type essentials struct {
	ID              record.ID `json:"id"`
	Title           string    `json:"title"`
	Description     string    `json:"description"`
	Private         bool      `json:"private"`
	InformationType string    `json:"information_type"`
}

type bug struct {
	essentials
	Self        link       `json:"self_link"`
	Web         link       `json:"web_link"`
	DuplicateOf link       `json:"duplicate_of_link"`
	Tags        []string   `json:"tags"`
	Created     dates.Time `json:"date_created"`
	Updated     dates.Time `json:"date_last_updated"`
}

func readBug(o *record.Object) record.Record {
	b, fault, err := record.DecodeLeniently[bug, essentials](o)
	if err != nil {
		return record.Record{Err: err}
	}
	r := newRecord(cmp.Or(string(b.ID), bugID(b.Self, b.Web)))
	r.LeaveOut(fault)
	// A security bug that has been disclosed is "Public Security".
	r.Private = b.Private || b.InformationType != "" && !strings.HasPrefix(strings.ToLower(strings.TrimSpace(b.InformationType)), "public")
	r.Report.Title, r.Report.Body, r.Report.Labels = b.Title, b.Description, b.Tags
	r.Report.DuplicateOf = bugID(b.DuplicateOf)
	r.Report.Created, r.Report.Updated = r.Date(b.Created), r.Date(b.Updated)
	return r
}

type message struct {
	Self    link       `json:"self_link"`
	Web     link       `json:"web_link"`
	Content string     `json:"content"`
	Owner   link       `json:"owner_link"`
	Created dates.Time `json:"date_created"`
	// Visible is false for a message that a moderator or its author has hidden.
	Visible *bool `json:"visible"`
}

// unmarkedVersion matches the links of the API's versions that lack "visible".
var unmarkedVersion = regexp.MustCompile(`^https?://[^/]+(?:/api)?/(?:1\.0|beta)/`)

func readMessage(m message) record.Record {
	r := newFragment(bugID(m.Self, m.Web))
	if m.isDescription() {
		r.Report.Body, r.Report.Created = m.Content, r.Date(m.Created)
	} else {
		m.addTo(&r)
	}
	// Once for each thread, at its first comment.
	if m.Visible == nil && m.Self.last() == "1" && unmarkedVersion.MatchString(string(m.Self)) {
		r.Notify("this version of the API does not mark hidden comments, so any of bug " + r.Report.ID + " are imported: export from the version devel")
	}
	return r
}

func (m *message) isHidden() bool { return m.Visible != nil && !*m.Visible }

// isDescription tells the message that has the description as it was before any edit.
func (m *message) isDescription() bool { return cmp.Or(m.Self, m.Web).last() == "0" && !m.isHidden() }

func (m *message) addTo(r *record.Record) {
	r.AddComment(store.Comment{Author: strings.TrimPrefix(m.Owner.last(), "~"), Created: r.Date(m.Created), Body: m.Content}, m.isHidden())
}
