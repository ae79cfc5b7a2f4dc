// Package github reads GitHub's issues and comments, as the REST API and the gh command write them.
//
// Their Markdown is kept as it is.
package github

import (
	"regexp"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/seeds/dates"
	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// JSON lists the objects of the REST API and of gh.
var JSON = []record.JSONFormat{
	{Recognises: isRESTIssue, Read: readIssue},
	{Recognises: isComment, Read: readComment},
	{Recognises: isCLIIssue, Read: readIssue},
}

const source = "github"

var (
	webAddress = regexp.MustCompile(`^(https?://[^/]+(?:/[^/]+)*?)/([^/]+/[^/]+)/(issues|pulls?)/(\d+)(?:$|[/?#])`)
	// An enterprise's own server has the API under a path, and the others on a host of its own.
	apiAddress = regexp.MustCompile(`^(https?://)(?:api\.([^/]+)|([^/]+)/api/v\d)/repos/`)
)

// page is where an issue or a pull request stands on the web.
type page struct {
	site, repository, number string
	isPull                   bool
}

// webForm turns an address in the API into one on the site.
func webForm(address string) string { return apiAddress.ReplaceAllString(address, "$1$2$3/") }

// pageOf reads the first of the addresses, on the web or in the API, that is an issue's or a pull request's.
func pageOf(addresses ...string) page {
	for _, address := range addresses {
		if parts := webAddress.FindStringSubmatch(webForm(address)); parts != nil {
			return page{site: parts[1], repository: parts[2], isPull: strings.HasPrefix(parts[3], "pull"), number: parts[4]}
		}
	}
	return page{}
}

// report returns what the address alone tells of an issue.
func (p page) report() store.Report {
	if p.number == "" {
		return store.Report{}
	}
	url := p.site + "/" + p.repository + "/issues/" + p.number
	return store.Report{Key: store.Key{Tracker: record.TrackerOf(url), ID: p.number}, URL: url, Project: p.repository}
}

// date returns whichever of a field's two spellings the export has.
func date(rec *record.Record, rest, cli dates.Time) time.Time {
	rec.LeaveOut(rest.Err)
	rec.LeaveOut(cli.Err)
	if rest.IsZero() {
		return cli.Time
	}
	return rest.Time
}
