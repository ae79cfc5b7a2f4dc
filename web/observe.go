package web

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/seenit-kb/seenit/index"
)

type metrics struct {
	requests *prometheus.HistogramVec
	answers  *prometheus.CounterVec
	serve    echo.HandlerFunc
}

func newMetrics(ix *index.Index) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "seenit_index_pending", Help: "Changes that are stored and cannot be matched yet."}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		pending, err := ix.Follower.Pending(ctx)
		if err != nil {
			return math.NaN()
		}
		return float64(pending)
	})
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "seenit_degraded", Help: "1 while the search engine is away."}, func() float64 {
		if ix.Follower.Degraded() {
			return 1
		}
		return 0
	})
	return &metrics{
		requests: add.NewHistogramVec(prometheus.HistogramOpts{Name: "seenit_request_duration_seconds", Help: "Requests, by route and status."},
			[]string{"method", "route", "status"}),
		answers: add.NewCounterVec(prometheus.CounterOpts{Name: "seenit_answers_total", Help: "Answers, by verdict."}, []string{"verdict"}),
		serve:   echo.WrapHandler(promhttp.HandlerFor(registry, promhttp.HandlerOpts{})),
	}
}

var quietRoutes = []string{"/static/:name", "/healthz", "/readyz", "/metrics"}

// observe logs and counts a request by its route. Its own path and query may hold a log or a secret link.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		start := time.Now()
		if err := next(c); err != nil {
			if c.Response().Committed {
				// Only a broken connection can still tell the client that what it got is not whole.
				defer panic(http.ErrAbortHandler)
			}
			c.Error(err)
		}
		took, r, status := time.Since(start), c.Request(), c.Response().Status
		method, route := r.Method, cmp.Or(c.Path(), "none")
		if !slices.Contains([]string{get, post, put, remove, http.MethodHead}, method) {
			method = "other"
		}
		s.metrics.requests.WithLabelValues(method, route, strconv.Itoa(status)).Observe(took.Seconds())
		level := slog.LevelInfo
		// What one person does on their own machine, and what probes do, is of little interest.
		if v := visitor(c); v.Local || slices.Contains(quietRoutes, route) {
			level = slog.LevelDebug
		}
		s.Log.Log(r.Context(), level, "request", "method", method, "route", route, "status", status,
			"ms", took.Milliseconds(), "user", visitor(c).Name, "address", c.RealIP())
		return nil
	}
}
