// Package redmine reads the issues of Redmine's JSON API.
//
// They do not name their site, so their reports have neither a URL nor a tracker.
package redmine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// JSON lists the objects of the API.
var JSON = []record.JSONFormat{{Recognises: isIssue, Read: readIssue}}

const source = "redmine"

func isIssue(o *record.Object) bool {
	return o.Has("id", "subject") && !o.HasAny("title", "body") &&
		o.HasAny("tracker", "created_on", "done_ratio", "journals")
}

type issue struct {
	ID           record.ID   `json:"id"`
	Subject      string      `json:"subject"`
	Description  string      `json:"description"`
	Project      named       `json:"project"`
	Category     named       `json:"category"`
	Status       named       `json:"status"`
	FixedVersion named       `json:"fixed_version"`
	IsPrivate    record.Flag `json:"is_private"`
	CreatedOn    dates.Time  `json:"created_on"`
	UpdatedOn    dates.Time  `json:"updated_on"`
	CustomFields []struct {
		Name  string          `json:"name"`
		Value json.RawMessage `json:"value"`
	} `json:"custom_fields"`
	Journals []journal `json:"journals"`
	// Relations are decoded apart, so that a fault in them cannot hide what is private.
	Relations json.RawMessage `json:"relations"`
}

type relation struct {
	From record.ID `json:"issue_id"`
	To   record.ID `json:"issue_to_id"`
	Type string    `json:"relation_type"`
}

// journal is one change of an issue. It is a comment if it has notes.
type journal struct {
	User         named       `json:"user"`
	Notes        string      `json:"notes"`
	PrivateNotes record.Flag `json:"private_notes"`
	CreatedOn    dates.Time  `json:"created_on"`
}

type named struct {
	Name string `json:"name"`
}

func readIssue(o *record.Object) record.Record {
	is, err := record.Decode[issue](o)
	rec := record.Record{Source: source, Private: bool(is.IsPrivate)}
	switch {
	case is.ID == "":
		rec.Err = cmp.Or(err, errors.New(`the issue has no "id"`))
		return rec
	case is.Subject == "" && is.Description == "":
		rec.Err = cmp.Or(err, fmt.Errorf(`issue %s has no "subject"`, is.ID))
		return rec
	}
	rec.LeaveOut(err)
	rec.Report = store.Report{
		Key:         store.Key{ID: string(is.ID)},
		Title:       is.Subject,
		Body:        is.Description,
		Project:     is.Project.Name,
		Component:   is.Category.Name,
		Status:      is.Status.Name,
		Resolution:  is.resolution(),
		DuplicateOf: is.original(&rec),
		Created:     rec.Date(is.CreatedOn),
		Updated:     rec.Date(is.UpdatedOn),
	}
	if is.FixedVersion.Name != "" {
		rec.Report.FixedIn = []string{is.FixedVersion.Name}
	}
	for _, j := range is.oldestFirst() {
		comment := store.Comment{Author: j.User.Name, Created: rec.Date(j.CreatedOn), Body: j.Notes}
		rec.AddComment(comment, bool(j.PrivateNotes))
	}
	return rec
}

// resolution reads the custom field that many sites add, since Redmine has none.
func (is *issue) resolution() string {
	for _, field := range is.CustomFields {
		var value string
		if strings.EqualFold(field.Name, "resolution") && json.Unmarshal(field.Value, &value) == nil {
			return value
		}
	}
	return ""
}

// original returns the issue that this one duplicates. It checks the direction, since both issues list the same relation.
func (is *issue) original(rec *record.Record) string {
	var relations []relation
	if is.Relations != nil && json.Unmarshal(is.Relations, &relations) != nil {
		rec.LeaveOut(errors.New(`a part of the field "relations" cannot be read`))
	}
	for _, r := range relations {
		duplicate, original := r.From, r.To
		if r.Type == "duplicated" {
			duplicate, original = original, duplicate
		} else if r.Type != "duplicates" {
			continue
		}
		if duplicate == is.ID {
			return string(original)
		}
	}
	return ""
}

// oldestFirst undoes a user's preference for reading the newest comment first.
func (is *issue) oldestFirst() []journal {
	if n := len(is.Journals); n > 1 {
		first, last := is.Journals[0].CreatedOn.Time, is.Journals[n-1].CreatedOn.Time
		if !last.IsZero() && first.After(last) {
			slices.Reverse(is.Journals)
		}
	}
	return is.Journals
}
