package jira

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/markup"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store/lists"
)

// JSON lists the objects of the REST API.
var JSON = []record.JSONFormat{
	{Recognises: isIssue, Read: readIssue},
	{Recognises: isComment, Read: rejectComment},
}

var errNoFields = errors.New("the issue holds only its id: ask Jira for the fields too, by adding fields=*all to the request")

func isIssue(o *record.Object) bool {
	if o.Has("fields") {
		return o.Has("key") && !o.HasAny("level", "msg", "message") || o.Has("id", "self")
	}
	onlyIDs := o.HasAny("id", "key") && !slices.ContainsFunc(o.Fields, func(field string) bool {
		return !slices.Contains([]string{"id", "key", "self", "expand"}, field)
	})
	return onlyIDs && (o.Under == "issues" || bytes.Contains(o.Data, []byte("/issue/")))
}

type issue struct {
	Self   string  `json:"self"`
	Key    string  `json:"key"`
	Fields *fields `json:"fields"`
	// fault is about a field that a fetch could not read.
	fault error
}

type fields struct {
	Project     project         `json:"project"`
	Summary     *string         `json:"summary"`
	Description json.RawMessage `json:"description"`
	Status      named           `json:"status"`
	Resolution  named           `json:"resolution"`
	Security    json.RawMessage `json:"security"`
	Components  []named         `json:"components"`
	Versions    []named         `json:"versions"`
	FixVersions []named         `json:"fixVersions"`
	Labels      []string        `json:"labels"`
	Created     dates.Time      `json:"created"`
	Updated     dates.Time      `json:"updated"`
	Comment     struct {
		Comments []comment `json:"comments"`
		Total    int       `json:"total"`
		// listed is set if the comments came with their properties.
		listed bool
	} `json:"comment"`
	IssueLinks []struct {
		Type struct {
			Name    string `json:"name"`
			Inward  string `json:"inward"`
			Outward string `json:"outward"`
		} `json:"type"`
		InwardIssue struct {
			Key string `json:"key"`
		} `json:"inwardIssue"`
		OutwardIssue struct {
			Key string `json:"key"`
		} `json:"outwardIssue"`
	} `json:"issuelinks"`
}

type named struct {
	Name string `json:"name"`
}

func readIssue(o *record.Object) record.Record {
	is, err := record.Decode[issue](o)
	rec := record.Record{Source: source}
	rec.Report.ID = is.Key
	switch {
	case is.Fields == nil:
		rec.Err = cmp.Or(err, errNoFields)
	case is.Key == "":
		rec.Err = cmp.Or(err, errNoKey)
	default:
		rec.Report.URL, rec.Report.Tracker = locate(is.Self, is.Key)
		is.Fields.fill(&rec)
		rec.Fragment = rec.Report.Title == "" && rec.Report.Body == ""
		if rec.Fragment && (err != nil || rec.Report.Status == "" && len(rec.Report.Comments) == 0) {
			rec.Err = cmp.Or(err, errNoFields)
		} else {
			rec.LeaveOut(err)
		}
	}
	return rec
}

func (f *fields) fill(rec *record.Record) {
	r := &rec.Report
	r.Body = text(rec, "description", f.Description)
	if f.Summary != nil {
		r.Title = titleOf(r.ID, *f.Summary, r.Body)
	}
	r.Project = projectOf(r.ID)
	r.Component = strings.Join(names(f.Components), ", ")
	r.Status, r.Resolution = f.Status.Name, f.Resolution.Name
	if r.Resolution == "Unresolved" {
		r.Resolution = ""
	}
	r.DuplicateOf = original(r.Status, r.Resolution, f.links())
	r.Versions, r.FixedIn = names(f.Versions), names(f.FixVersions)
	r.Labels = append(r.Labels, f.Labels...)
	r.Created, r.Updated = rec.Date(f.Created), rec.Date(f.Updated)
	rec.Private = isSet(f.Security)
	for _, c := range f.Comment.Comments {
		unmarked := f.Project.Type == serviceDesk && !f.Comment.listed && c.JSDPublic == nil && c.Properties == nil
		c.addTo(rec, unmarked || c.isPrivate())
		if unmarked {
			rec.Notify(unmarkedNotice(r.ID))
		}
	}
	if held := len(f.Comment.Comments); held < f.Comment.Total {
		rec.Notify(fmt.Sprintf("the export holds only %d of the %d comments of %s", held, f.Comment.Total, r.ID))
	}
}

func (f *fields) links() []link {
	var links []link
	for _, l := range f.IssueLinks {
		links = append(links,
			link{kind: l.Type.Name, phrase: l.Type.Outward, outward: true, key: l.OutwardIssue.Key},
			link{kind: l.Type.Name, phrase: l.Type.Inward, key: l.InwardIssue.Key})
	}
	return links
}

// locate derives an issue's web page and tracker from its address in the API.
func locate(self, key string) (page, tracker string) {
	site, _, ok := strings.Cut(self, "/rest/")
	if !ok {
		return "", ""
	}
	// Apps reach every cloud site through one gateway, which serves no pages.
	if cloudID, ok := strings.CutPrefix(site, "https://api.atlassian.com/ex/jira/"); ok {
		return "", "api.atlassian.com~" + url.PathEscape(cloudID)
	}
	page = site + "/browse/" + key
	return page, record.TrackerOf(page)
}

// text reads wiki markup, as version 2 gives it, or the ADF of version 3.
func text(rec *record.Record, field string, value json.RawMessage) string {
	var wiki string
	if json.Unmarshal(value, &wiki) == nil {
		return markup.Wiki(wiki)
	}
	plain, err := markup.ADF(value)
	if err != nil {
		rec.Notify(fmt.Sprintf("the field %q is left out: %v", field, err))
	}
	return plain
}

func names(values []named) []string {
	return lists.Texts(values, func(n named) string { return n.Name })
}

// isSet reports whether a restriction is present, whatever its JSON type.
func isSet(value json.RawMessage) bool {
	return !slices.Contains([]string{"", "null", "{}", `""`}, string(value))
}
