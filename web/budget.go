package web

import (
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/sync/semaphore"

	"github.com/seenit-kb/seenit/store/plaintext"
)

// The bytes of text that may be in work at once. Reading a text takes a few times
// its size in memory. Large ones leave room for the small, and one sender for the others.
const (
	largePaste   = 1 << 20
	largeBudget  = 2 * (plaintext.MaxSize + maxSmallBody)
	wholeBudget  = largeBudget + 32*largePaste
	senderBudget = maxJSONWithLog
)

// budget counts them, in all and by sender.
type budget struct {
	mu      sync.Mutex
	taken   int64
	senders map[string]int64
}

// claim is one request's part of the budget.
type claim struct {
	*budget
	// sender is empty for the local user, who may take it all.
	sender string
	held   int64
}

const claimKey = "claim"

// lend gives a request an empty claim, and returns what takes it back.
func (b *budget) lend(c echo.Context) (takeBack func()) {
	own := &claim{budget: b, sender: sender(c)}
	c.Set(claimKey, own)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		own.hold(0)
	}
}

// reserve returns what raises a request's claim to a number of bytes, or refuses the request.
func reserve(c echo.Context) func(bytes int64) error { return c.Get(claimKey).(*claim).raise }

func (c *claim) raise(bytes int64) error {
	if bytes <= c.held {
		return nil
	}
	limit := int64(wholeBudget)
	if bytes > largePaste {
		limit = largeBudget
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hold(bytes); c.taken > limit || (c.sender != "" && c.senders[c.sender] > senderBudget) {
		c.hold(0) // at once, or texts that grow side by side would all be refused
		return &busyError{"the server is reading as many large logs as it can", 2 * time.Second}
	}
	return nil
}

func (c *claim) hold(bytes int64) {
	c.taken += bytes - c.held
	if c.senders[c.sender] += bytes - c.held; c.senders[c.sender] == 0 {
		delete(c.senders, c.sender)
	}
	c.held = bytes
}

// A transfer that holds memory has grace to begin, and must then keep up leastRate bytes a second.
const (
	grace     = 10 * time.Second
	leastRate = 100 << 10
)

// largeDownloads bounds the large reports that are in memory while they are sent. Others wait for their turn.
var largeDownloads = semaphore.NewWeighted(3)

// sendSteadily ends a download that stalls, since others may be waiting for its turn.
func sendSteadily(c echo.Context, contentType string, body []byte) error {
	c.Response().Header().Set(echo.HeaderContentType, contentType)
	c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	control := http.NewResponseController(c.Response().Writer)
	for chunk := range slices.Chunk(body, int(grace/time.Second)*leastRate) {
		_ = control.SetWriteDeadline(time.Now().Add(2 * grace)) // a connection that has no deadlines refuses
		if _, err := c.Response().Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// steadyBody ends an upload that stalls, since its announced length is claimed from the start.
type steadyBody struct {
	io.ReadCloser
	control *http.ResponseController
	due     time.Time
}

func newSteadyBody(c echo.Context) *steadyBody {
	return &steadyBody{c.Request().Body, http.NewResponseController(c.Response().Writer), time.Now().Add(grace)}
}

func (b *steadyBody) Read(p []byte) (int, error) {
	_ = b.control.SetReadDeadline(b.due) // a connection that has no deadlines refuses
	n, err := b.ReadCloser.Read(p)
	if b.due = b.due.Add(time.Duration(n) * time.Second / leastRate); errors.Is(err, io.EOF) {
		_ = b.control.SetReadDeadline(time.Time{}) // or it would cancel the request while that is answered
	}
	return n, err
}
