package auth

import (
	"maps"
	"net/netip"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"github.com/seenit-kb/seenit/web/respond"
)

// throttle limits how often each of many senders may do something.
type throttle struct {
	why   string
	rate  rate.Limit
	burst int

	mu      sync.Mutex
	senders map[string]*rate.Limiter
	swept   time.Time
}

func newThrottle(why string, every time.Duration, burst int) *throttle {
	return &throttle{why: why, rate: rate.Every(every), burst: burst, senders: map[string]*rate.Limiter{}}
}

// take counts one action against a sender, or returns a [respond.BusyError]. Calling refund takes the count back.
func (t *throttle) take(sender string) (refund func(), err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if now.Sub(t.swept) > time.Minute {
		t.swept = now
		maps.DeleteFunc(t.senders, func(_ string, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(t.burst) })
	}
	if t.senders[sender] == nil {
		t.senders[sender] = rate.NewLimiter(t.rate, t.burst)
	}
	reservation := t.senders[sender].ReserveN(now, 1)
	refund = func() { reservation.CancelAt(now) }
	if wait := reservation.DelayFrom(now); wait > 0 {
		refund()
		return nil, &respond.BusyError{Why: t.why, RetryAfter: wait}
	}
	return refund, nil
}

func (g *Gate) limitRate(c echo.Context) (err error) {
	if g.requests != nil && Sender(c) != "" {
		_, err = g.requests.take(Sender(c))
	}
	return err
}

// Sender names whom a request counts against: its account, or else its address. The local user is "".
func Sender(c echo.Context) string {
	switch v := Visitor(c); {
	case v.Local:
		return ""
	case v.Name != "":
		return "account " + v.Name
	}
	return network(c)
}

// network returns a request's IPv4 address, or its IPv6 /64, since one user often has a whole /64.
func network(c echo.Context) string {
	ip, err := netip.ParseAddr(c.RealIP())
	ip = ip.Unmap()
	if err != nil || ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip.WithZone(""), 64).Masked().String()
}
