package remote

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/redact"
)

// StatusError is a tracker's refusal. One with 404 or 410 is a store.ErrNotFound.
type StatusError struct {
	Status int
	// Until is when a rate limit ends, or is zero for any other refusal.
	Until time.Time
	// Says is the start of the reply, without secrets.
	Says string
	host string
}

func (e *StatusError) Error() string {
	meaning := ""
	switch {
	case !e.Until.IsZero():
		meaning = ", a rate limit, until " + e.Until.UTC().Format("15:04 UTC")
	case e.Status == http.StatusUnauthorized:
		meaning = ": the token is missing, wrong or expired"
	case e.Status == http.StatusForbidden:
		meaning = ": the token lacks a permission"
	case e.Status == http.StatusNotFound:
		meaning = ": it has no such project or bug, or hides it from this token"
	case e.Status >= http.StatusMultipleChoices && e.Status < http.StatusBadRequest:
		meaning = ", a redirect that is not followed: give the URL at which the tracker now is"
	}
	if e.Says != "" {
		meaning += " (" + e.Says + ")"
	}
	return fmt.Sprintf("%s answered %d%s", e.host, e.Status, meaning)
}

// Is makes a missing bug a store.ErrNotFound.
func (e *StatusError) Is(target error) bool {
	return target == store.ErrNotFound && e.Until.IsZero() && (e.Status == http.StatusNotFound || e.Status == http.StatusGone)
}

// LimitedUntil returns when the rate limit that caused an error ends, or zero if none did.
func LimitedUntil(err error) time.Time {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Until
	}
	return time.Time{}
}

// limitWords match the rate limits that have no header: GitHub's secondary one, which is a 403, and those that come with 200 or 400.
var limitWords = regexp.MustCompile(`(?i)secondary rate limit|abuse detection|rate limit (?:already )?exceeded|\brate[ _]limited\b`)

// Refusal returns the error for a status and a reply's text. Clients call it for errors that come with status 200.
func (a *API) Refusal(status int, says string) *StatusError {
	e := &StatusError{Status: status, host: a.base.Host}
	says = strings.Join(strings.Fields(says), " ")
	if limitWords.MatchString(says) {
		e.Until = time.Now().Add(unstatedWait)
	}
	if !strings.HasPrefix(says, "<") {
		e.Says = fmt.Sprintf("%.300s", redact.Text(a.hide(says)))
	}
	return e
}

// RefusalIn is Refusal for a reply with status 200 whose headers may say when a rate limit ends.
func (a *API) RefusalIn(reply *Reply, says string) *StatusError {
	e := a.Refusal(http.StatusOK, says)
	if wait, stated := statedWait(reply.Header); stated && !e.Until.IsZero() {
		e.Until = time.Now().Add(wait)
	}
	return e
}

func (a *API) refusal(response *http.Response, body []byte) *StatusError {
	e := a.Refusal(response.StatusCode, string(body[:min(len(body), 64<<10)]))
	if wait, limited := rateLimit(response); limited {
		e.Until = time.Now().Add(wait)
	}
	return e
}

// maxWait is the longest that a request waits. A longer limit ends the sync, which goes on after it.
const maxWait = 30 * time.Second

// unstatedWait is how long a rate limit is taken to last if the tracker does not say.
const unstatedWait = time.Minute

// rateLimit reports whether a reply says to wait, and for how long.
func rateLimit(response *http.Response) (wait time.Duration, limited bool) {
	status := response.StatusCode
	if status != http.StatusTooManyRequests && status != http.StatusForbidden && status != http.StatusServiceUnavailable {
		return 0, false
	}
	if wait, stated := statedWait(response.Header); stated {
		return wait, true
	}
	return unstatedWait, status == http.StatusTooManyRequests
}

func statedWait(h http.Header) (wait time.Duration, stated bool) {
	const longest = 24 * time.Hour
	if seconds, err := strconv.ParseInt(h.Get("Retry-After"), 10, 32); err == nil {
		return min(time.Duration(max(seconds, 0))*time.Second, longest), true
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return min(max(time.Until(at), 0), longest), true
	}
	for _, prefix := range []string{"X-Ratelimit-", "Ratelimit-"} {
		if reset, err := strconv.ParseInt(h.Get(prefix+"Reset"), 10, 64); err == nil && h.Get(prefix+"Remaining") == "0" {
			return min(max(time.Until(time.Unix(reset, 0)), 0), longest), true
		}
	}
	return 0, false
}

func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err == nil {
		if wait, limited := rateLimit(response); limited {
			return wait <= maxWait, nil
		}
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

func backoff(first, longest time.Duration, attempt int, response *http.Response) time.Duration {
	if response != nil {
		if wait, limited := rateLimit(response); limited {
			return max(wait, first)
		}
	}
	return min(first<<attempt, longest)
}
