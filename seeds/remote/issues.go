package remote

import (
	"context"
	"fmt"
)

// IssueList is a list of numbered issues on LinkedPages, as GitHub and GitLab write it.
type IssueList struct {
	// Vendor and Container, which is its word for a project, are for errors.
	Vendor, Container string
	// Number and Address name the members that hold an issue's number and its page.
	Number, Address string
	// Owns reports whether an issue is of the source's project.
	Owns func(Members) bool
}

// Page reads one page, and returns the next one's address.
func (l IssueList) Page(ctx context.Context, api *API, address string) ([]Listed, string, error) {
	issues, next, err := LinkedPages(api)(ctx, address)
	var entries []Listed
	for _, is := range issues {
		entry := Listed{ID: is.Text(l.Number), Updated: is.Time("updated_at"), Bug: is}
		if CheckNumber(entry.ID) != nil || entry.Updated.IsZero() {
			return nil, "", fmt.Errorf("the list of issues is not as %s writes it: check the tracker's URL and kind", l.Vendor)
		}
		if !l.Owns(is) {
			return nil, "", fmt.Errorf("the %s has moved, and its issues are at addresses such as %.200q: give that URL and project", l.Container, is.Text(l.Address))
		}
		entries = append(entries, entry)
	}
	return entries, next, err
}
