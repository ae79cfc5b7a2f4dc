package gitlab

import (
	"net/url"
	"path"
	"strings"
)

// place is an issue's site and project, to which GitLab's references are relative. It is zero for an export without URLs.
type place struct{ site, project string }

// place takes the site from the issue's address in the API, since it may be served under a folder.
func (is *issue) place() place {
	parts := issuePage.FindStringSubmatch(is.WebURL)
	if parts == nil {
		return place{}
	}
	at := place{site: parts[1], project: parts[2]}
	api, err := url.Parse(is.Links.Self)
	if err != nil {
		return at
	}
	folder, _, _ := strings.Cut(api.Path, "/api/v4/")
	if project, ok := strings.CutPrefix("/"+at.project, folder+"/"); ok {
		at = place{site: at.site + folder, project: project}
	}
	return at
}

// url returns the page of an issue, a merge request or a commit, or "" if the place is not known. A reference
// leaves out its project if that is the same, and the project's group if that is.
func (p place) url(project, kind, id string) string {
	switch {
	case p.site == "":
		return ""
	case project == "":
		project = p.project
	case !strings.Contains(project, "/"):
		project = path.Dir(p.project) + "/" + project
	}
	return p.site + "/" + project + "/-/" + kind + "/" + id
}
