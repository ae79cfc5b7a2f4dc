// Package bugzilla reads Bugzilla's XML and REST exports, and is the client of its REST API.
package bugzilla

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

const source = "bugzilla"

var duplicateNote = regexp.MustCompile(`\*\*\* This \w+ has been marked as a duplicate of (?:\w+ )?(\d+) \*\*\*`)

// essentials are the fields without which a bug cannot be stored safely.
type essentials struct {
	ID      record.ID `json:"id" xml:"bug_id"`
	Summary string    `json:"summary" xml:"short_desc"`
	// Groups are the only people who may see the bug, if there are any.
	Groups []json.RawMessage `json:"groups" xml:"group"`
}

// bug is the same in XML and in JSON but for the names of its fields.
type bug struct {
	essentials
	Description string       `json:"description" xml:"-"`
	Product     string       `json:"product" xml:"product"`
	Components  values       `json:"component" xml:"component"`
	Status      string       `json:"status" xml:"bug_status"`
	Resolution  string       `json:"resolution" xml:"resolution"`
	DuplicateOf values       `json:"dupe_of" xml:"dup_id"`
	Versions    values       `json:"version" xml:"version"`
	Milestones  values       `json:"target_milestone" xml:"target_milestone"`
	Keywords    values       `json:"keywords" xml:"keywords"`
	Created     dates.Time   `json:"creation_time" xml:"creation_ts"`
	Updated     dates.Time   `json:"last_change_time" xml:"delta_ts"`
	Comments    []comment    `json:"comments" xml:"long_desc"`
	Attachments []attachment `json:"attachments" xml:"attachment"`

	// In JSON a comment gives only a login, and these give some people's names.
	Creator  account   `json:"creator_detail" xml:"-"`
	Assignee account   `json:"assigned_to_detail" xml:"-"`
	Watchers []account `json:"cc_detail" xml:"-"`

	// Red Hat's and KDE's sites add these.
	Releases       values `json:"target_release" xml:"target_release"`
	FixedIn        values `json:"cf_fixed_in" xml:"cf_fixed_in"`
	VersionFixedIn values `json:"cf_versionfixedin" xml:"cf_versionfixedin"`
	// fault is about a field that a fetch could not read.
	fault error
}

func (b *bug) record() record.Record {
	r := record.Record{Source: source, Private: len(b.Groups) > 0}
	r.Report = store.Report{
		Key:        store.Key{ID: strings.TrimSpace(string(b.ID))},
		Title:      strings.TrimSpace(b.Summary),
		Project:    strings.TrimSpace(b.Product),
		Component:  b.Components.first(),
		Status:     meaningful(b.Status),
		Resolution: meaningful(b.Resolution),
		Versions:   b.Versions.all(),
		FixedIn:    b.fixedIn(),
		Labels:     b.Keywords.split(),
	}
	r.Report.Created, r.Report.Updated = r.Date(b.Created), r.Date(b.Updated)
	if !addThread(&r, b.Comments) {
		r.Report.Body = b.Description
	}
	r.Report.DuplicateOf = b.original()
	for _, a := range b.Attachments {
		a.addTo(&r)
	}
	return r
}

// fixedIn returns the versions with the fix. A target version counts only once the bug is fixed.
func (b *bug) fixedIn() []string {
	switch stated := slices.Concat(b.FixedIn, b.VersionFixedIn).split(); {
	case len(stated) > 0:
		return stated
	case !b.isResolved("FIXED", "ERRATA", "CURRENTRELEASE", "NEXTRELEASE"):
		return nil
	case len(b.Releases) > 0: // Where there are releases, a milestone is only a phase, such as "rc".
		return b.Releases.all()
	default:
		return b.Milestones.all()
	}
}

// original returns the bug that this one duplicates. Old versions name it only in a comment.
func (b *bug) original() string {
	if id := b.DuplicateOf.first(); id != "" || !b.isResolved("DUPLICATE") {
		return id
	}
	for _, c := range slices.Backward(b.Comments) {
		if m := duplicateNote.FindStringSubmatch(c.Text); m != nil {
			return m[1]
		}
	}
	return ""
}

func (b *bug) isResolved(as ...string) bool {
	return slices.Contains(as, strings.ToUpper(strings.TrimSpace(b.Resolution)))
}
