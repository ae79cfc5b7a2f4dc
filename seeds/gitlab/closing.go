package gitlab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var errRequestHidden = errors.New("GitLab does not show its merge request to this token")

// addClosing adds a closed issue's state events. The notice says why the change that closed it is not among them.
func (c *client) addClosing(ctx context.Context, is remote.Members) (notice string, err error) {
	events, err := c.stateEvents(ctx, is)
	is.SetList("resource_state_events", events)
	if errors.Is(err, errRequestHidden) || remote.IsRefusal(err, http.StatusForbidden) {
		return fmt.Sprintf("the change that closed issue %s cannot be read: %v", is.Text("iid"), err), nil
	}
	return "", err
}

// stateEvents returns an issue's closings and reopenings, oldest first. The last one is given
// the merge request that it names, as in a project export.
func (c *client) stateEvents(ctx context.Context, is remote.Members) (events []remote.Members, err error) {
	if c.hasToken { // GitLab shows them to no visitor.
		events, err = c.optionalList(ctx, is, "resource_state_events")
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(events, func(a, b remote.Members) int { return a.Time("created_at").Compare(b.Time("created_at")) })
	if len(events) == 0 {
		events = []remote.Members{{"state": is["state"], "created_at": is["closed_at"]}}
	}
	last := events[len(events)-1]
	request, err := c.closingRequest(ctx, is, last)
	switch {
	case request != nil:
		last["source_merge_request"] = request.Object().Data
	case err == nil && last.Text("source_merge_request_id") != "":
		err = errRequestHidden
	}
	return events, err
}

// closingRequest returns the merge request of an event, if it has one.
func (c *client) closingRequest(ctx context.Context, is, event remote.Members) (remote.Members, error) {
	const closingDelay = 5 * time.Minute
	id, tellsSource := event.Text("source_merge_request_id"), event["source_merge_request_id"] != nil
	switch {
	case id != "":
		// The event has the merge request's global id, by which none can be fetched, so the lists are searched.
		// Only the second list has other projects' merge requests.
		return c.findRequest(ctx, is, func(request remote.Members) bool { return request.Text("id") == id }, "closed_by", "related_merge_requests")
	case tellsSource || event.Text("source_commit") != "" || is.Text("merge_requests_count") == "0":
		return nil, nil
	}
	// Visitors and older sites get no id. Then the fix is the closing merge request that was merged at the event's time.
	closed := cmp.Or(event.Time("created_at"), is.Time("closed_at"))
	return c.findRequest(ctx, is, func(request remote.Members) bool {
		return request.Text("state") == "merged" && !closed.IsZero() && closed.Sub(request.Time("merged_at")).Abs() <= closingDelay
	}, "closed_by")
}

func (c *client) findRequest(ctx context.Context, is remote.Members, wanted func(remote.Members) bool, lists ...string) (remote.Members, error) {
	for _, name := range lists {
		requests, err := c.optionalList(ctx, is, name)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(requests, wanted); i >= 0 {
			return requests[i], nil
		}
	}
	return nil, nil
}

// optionalList returns one of an issue's lists, or none if the site is too old to have it.
func (c *client) optionalList(ctx context.Context, is remote.Members, name string) ([]remote.Members, error) {
	list, err := c.ListBelow(ctx, is.Text("iid"), name)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return list, err
}
