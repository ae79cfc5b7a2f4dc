package gitlab

import (
	"cmp"
	"encoding/json"
	"regexp"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

var (
	issuePage  = regexp.MustCompile(`^(https?://[^/]+)/(.+?)(?:/-)?/(?:issues|work_items)/(?:incident/)?\d+$`)
	issueInAPI = regexp.MustCompile(`/projects/([^/]+)/issues/(\d+)$`)
	// A milestone may as well be a sprint, which no one can upgrade to.
	versionNumber = regexp.MustCompile(`\d\.\d|^[vV]\d`)
)

// essentials are the fields without which an issue cannot be stored safely.
type essentials struct {
	IID          record.ID `json:"iid"`
	ProjectID    record.ID `json:"project_id"`
	Title        string    `json:"title"`
	Description  string    `json:"description"`
	Confidential bool      `json:"confidential"`
}

type issue struct {
	essentials
	State     string     `json:"state"`
	Created   dates.Time `json:"created_at"`
	Updated   dates.Time `json:"updated_at"`
	Milestone name       `json:"milestone"`

	// In REST only.
	WebURL    string `json:"web_url"`
	Labels    []name `json:"labels"`
	MovedToID name   `json:"moved_to_id"`
	Links     struct {
		Self     string `json:"self"`
		Original string `json:"closed_as_duplicate_of"`
	} `json:"_links"`

	// In a project export, and as the client adds them.
	StateID    name `json:"state_id"`
	LabelLinks []struct {
		Label name `json:"label"`
	} `json:"label_links"`
	Notes       []note       `json:"notes"`
	StateEvents []stateEvent `json:"resource_state_events"`
}

// name is a string or a number, or the title of an object such as a label. Decoding it never
// fails, since that would stop before a later field could mark something private.
type name string

// UnmarshalJSON implements json.Unmarshaler.
func (n *name) UnmarshalJSON(data []byte) error {
	var object struct{ Title, Name record.ID }
	if json.Unmarshal(data, &object.Title) == nil || json.Unmarshal(data, &object) == nil {
		*n = name(cmp.Or(object.Title, object.Name))
	}
	return nil
}

func readIssue(o *record.Object) record.Record {
	is, fault, err := record.DecodeLeniently[issue, essentials](o)
	if err != nil {
		return record.Record{Err: err}
	}
	r := record.Record{Source: source, Private: is.Confidential}
	r.LeaveOut(fault)
	r.Report = store.Report{
		Key:    store.Key{Tracker: record.TrackerOf(is.WebURL), ID: string(is.IID)},
		URL:    is.WebURL,
		Title:  is.Title,
		Body:   is.Description,
		Status: is.state(),
		Labels: is.labels(),
	}
	r.Report.Created, r.Report.Updated = r.Date(is.Created), r.Date(is.Updated)
	if m := issuePage.FindStringSubmatch(is.WebURL); m != nil {
		r.Report.Project = m[2]
	}
	at := is.place()
	for _, n := range is.thread() {
		n.addTo(&r, at)
	}
	is.setOutcome(&r.Report)
	return r
}

func (is *issue) state() string {
	switch {
	case is.State == "" && is.StateID == "1":
		return "opened"
	case is.State == "" && is.StateID == "2":
		return "closed"
	default:
		return is.State
	}
}

func (is *issue) labels() []string {
	labels := is.Labels
	for _, link := range is.LabelLinks {
		labels = append(labels, link.Label)
	}
	return lists.Texts(labels, func(label name) string { return string(label) })
}

// setOutcome sets how the issue ended. GitLab keeps the duplicate link of an issue that was reopened.
func (is *issue) setOutcome(report *store.Report) {
	original := issueInAPI.FindStringSubmatch(is.Links.Original)
	switch {
	case report.Status != "closed" && report.Status != "":
		ending{}.set(report)
	case is.MovedToID != "":
		ending{resolution: moved, movedTo: report.MovedTo}.set(report)
	case original == nil || report.FixedBy != nil:
	case original[1] == string(is.ProjectID):
		ending{resolution: duplicate, original: original[2]}.set(report)
	case report.Resolution != duplicate: // Only a note gives another project's path.
		ending{resolution: duplicate}.set(report)
	}
	if report.Status == "closed" && report.Resolution == "" && versionNumber.MatchString(string(is.Milestone)) {
		report.FixedIn = []string{string(is.Milestone)}
	}
}

const duplicate, moved = "duplicate", "moved"

// ending is one way in which an issue was closed. Each replaces the one before, and a reopening is the zero value.
type ending struct{ resolution, original, movedTo, fix string }

func (e ending) set(report *store.Report) {
	report.Resolution, report.DuplicateOf, report.MovedTo, report.FixedBy = e.resolution, e.original, e.movedTo, nil
	if e.fix != "" {
		report.FixedBy = []string{e.fix}
	}
}
