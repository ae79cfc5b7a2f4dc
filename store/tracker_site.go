package store

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Site is where a tracker's bugs are: the address of its home page, or of any bug's page with {id} for the id.
type Site string

const idMark = "{id}"

// exampleBug matches the id in a bug's address, and any suffix that only selects a view of the bug.
var exampleBug = regexp.MustCompile(`(?i)([?&]id=|/(?:browse|issues?|work_items|\+bug|bugs?|tickets?)/)(?:[a-z]\w*-)?\d+(?:\.json)?/?(?:[?&].*)?$`)

// siteKinds give, for each kind of tracker, the path of a bug below its site. listPage finds the
// path of a list or a project there, since people copy the address that they exported from.
var siteKinds = map[string]struct {
	bugPath  Site
	listPage *regexp.Regexp
}{
	"bugzilla":  {"/show_bug.cgi?id=", regexp.MustCompile(`/\w+\.cgi$|/rest(/bug)?$`)},
	"jira":      {"/browse/", regexp.MustCompile(`/(browse|issues|projects|secure|jira/(software|core|servicedesk))(/.*)?$`)},
	"redmine":   {"/issues/", regexp.MustCompile(`/(projects(/.*)?|issues(\.json)?)$`)},
	"github":    {"/issues/", regexp.MustCompile(`/issues$`)},
	"gitlab":    {"/-/issues/", regexp.MustCompile(`/-/.*$`)},
	"launchpad": {"/bugs/", regexp.MustCompile(`/\+?bugs$`)},
}

// ParseSite takes the address of a tracker, of one of its bugs, or one with {id} in it. It returns an ErrInvalid for anything else.
func ParseSite(text string) (Site, error) {
	text, _, _ = strings.Cut(strings.TrimSpace(text), "#")
	if text == "" {
		return "", nil
	}
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Hostname() == "" || u.User != nil || cleanText(text) != text || len(text) > maxName*2 {
		return "", fmt.Errorf("%w site: it must be the address of the tracker or of any bug in it, such as https://bugs.example.com, with no password", ErrInvalid)
	}
	if strings.Contains(text, idMark) {
		return Site(text), nil
	}
	return Site(exampleBug.ReplaceAllString(strings.TrimRight(text, "/"), "${1}"+idMark)), nil
}

// pattern returns the site with {id} in it, for a kind of tracker.
func (s Site) pattern(kind string) (Site, error) {
	if s == "" || strings.Contains(string(s), idMark) {
		return s, nil
	}
	k, known := siteKinds[kind]
	if !known {
		return "", fmt.Errorf("%w site: the kind of tracker is not known, so give the address of a bug's page with %s in place of its id", ErrInvalid, idMark)
	}
	page, _, _ := strings.Cut(string(s), "?")
	scheme, page, _ := strings.Cut(strings.TrimRight(page, "/"), "://") // a host may be named like a page
	return Site(scheme+"://"+k.listPage.ReplaceAllString(page, "")) + k.bugPath + idMark, nil
}

// BugURL returns the address of a bug in a kind of tracker. It is empty without a site, and for an id that Seenit made up.
func (s Site) BugURL(kind, id string) (string, error) {
	if id == "" || IsTextID(id) {
		return "", nil
	}
	pattern, err := s.pattern(kind)
	return strings.ReplaceAll(string(pattern), idMark, strings.ReplaceAll(url.QueryEscape(id), "+", "%20")), err
}

// SetSite gives an address to each report of a tracker that has none, now and in later imports, and
// returns how many changed. It replaces the addresses that an earlier site gave. An empty site removes those.
func (s *Store) SetSite(ctx context.Context, tracker string, site Site) (changed int, err error) {
	t, err := s.Tracker(ctx, tracker)
	if err != nil {
		return 0, err
	}
	site, err = site.pattern(t.Kind)
	if err != nil {
		return 0, err
	}
	err = s.rewriteTracker(ctx, tracker, func(tx *writeTx, r *Report) {
		// Both  have {id} in them, so neither fails.
		earlier, _ := t.Site.BugURL("", r.ID)
		address, _ := site.BugURL("", r.ID)
		if (r.URL == "" || r.URL == earlier) && r.URL != address {
			r.URL = address
			changed++
			replaceReport(ctx, tx, r.Key, r)
		}
	})
	if err != nil {
		return changed, err
	}
	if site == "" {
		_, err = s.exec(ctx, `DELETE FROM sites WHERE tracker = $1`, tracker)
	} else {
		_, err = s.exec(ctx, `INSERT INTO sites (tracker, page) VALUES ($1, $2) ON CONFLICT (tracker) DO UPDATE SET page = excluded.page`, tracker, site)
	}
	return changed, err
}
