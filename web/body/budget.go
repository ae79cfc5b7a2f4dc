package body

import (
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/web/respond"
)

// The bytes of text that requests may hold at once. Matching a text takes a few times its size in memory.
// Large pastes may fill only a part of the whole budget, and so may one sender, so that others are still served.
const (
	largePaste   = 1 << 20
	largeBudget  = 2 * maxFormWithLog
	wholeBudget  = largeBudget + 32*largePaste
	senderBudget = maxJSONWithLog
)

// Budget counts the bytes of text that requests hold, in total and by sender.
type Budget struct {
	mu      sync.Mutex
	taken   int64
	senders map[string]int64
}

// claim is one request's part of the budget.
type claim struct {
	*Budget
	// sender is empty for the local user, who may take it all.
	sender string
	held   int64
}

const claimKey = "claim"

// NewBudget returns a budget of which nothing is taken.
func NewBudget() *Budget { return &Budget{senders: map[string]int64{}} }

// Open gives a request an empty claim on the budget, which this package's readers need. The caller must call release.
func (b *Budget) Open(c echo.Context, sender string) (release func()) {
	own := &claim{Budget: b, sender: sender}
	c.Set(claimKey, own)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		own.hold(0)
	}
}

// Reserve raises a request's claim to a number of bytes, or returns a [respond.BusyError].
func Reserve(c echo.Context, bytes int64) error { return claimOf(c).raise(bytes) }

func claimOf(c echo.Context) *claim { return c.Get(claimKey).(*claim) }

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
	c.hold(bytes)
	if c.taken > limit || (c.sender != "" && c.senders[c.sender] > senderBudget) {
		c.hold(0) // release it now, or other requests that are still growing would be refused too
		return &respond.BusyError{Why: "the server is reading as many large logs as it can", RetryAfter: 2 * time.Second}
	}
	return nil
}

func (c *claim) hold(bytes int64) {
	c.taken += bytes - c.held
	c.senders[c.sender] += bytes - c.held
	if c.senders[c.sender] == 0 {
		delete(c.senders, c.sender)
	}
	c.held = bytes
}
