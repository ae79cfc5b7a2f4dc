// Package web serves Seenit's pages and its JSON API.
package web

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"sync"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"golang.org/x/sync/semaphore"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/browse"
	"github.com/seenit-kb/seenit/index/search"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/reply"
)

// Config is what the server works with.
type Config struct {
	Store *store.Store
	// Index must be kept caught up by its Run.
	Index *index.Index
	Log   *slog.Logger
	// DataDir is shown to the user as the folder to import into.
	DataDir string
	// Token is what commands on this machine send, to be taken for the local user.
	Token string

	// Personal is set when only this machine is meant to reach the server. It
	// then needs no sign-in for as long as there is no account.
	Personal bool
	// BaseURL is where users reach the server, or is nil if requests say so themselves.
	BaseURL *url.URL
	// Proxies are those whose X-Forwarded-For is believed, beside this machine.
	Proxies []netip.Prefix
	// AnonymousReading lets people match and browse without signing in.
	AnonymousReading bool
	OIDC             OIDC
	// RateLimit is the requests a minute that one account or address may make, or 0 for any number.
	RateLimit int
}

// Server handles every route.
type Server struct {
	Config
	echo *echo.Echo
	// jobs are the imports that outlive their requests. They end with lifetime.
	jobs      sync.WaitGroup
	lifetime  context.Context
	importing *semaphore.Weighted

	reports    *browse.Reports
	signatures *browse.Signatures
	pairs      *browse.Pairs
	searcher   *search.Searcher
	teacher    *teach.Teacher
	previewer  *teach.Previewer

	replier                                     *reply.Replier
	provider                                    *provider
	requests, guessesFrom, guessesBy, guessesAt *throttle
	budget                                      budget
	metrics                                     *metrics
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.echo.ServeHTTP(w, r) }

// KeepInSync syncs the sources and answers in their trackers, until ctx ends. It looks for work at every tick.
func (s *Server) KeepInSync(ctx context.Context, tick time.Duration) {
	var answering sync.WaitGroup
	answering.Go(func() { s.replier.Run(ctx, tick) })
	seeds.KeepInSync(ctx, s.Store, s.Log, tick)
	answering.Wait()
}

// Wait returns when the imports that the server started have ended.
func (s *Server) Wait() { s.jobs.Wait() }

// New returns a server whose imports are interrupted when lifetime ends.
func New(lifetime context.Context, config Config) *Server {
	e := echo.New()
	s := &Server{
		Config: config, echo: e, lifetime: lifetime, importing: semaphore.NewWeighted(maxImports), metrics: newMetrics(config.Index),
		budget:      budget{senders: map[string]int64{}},
		guessesFrom: newThrottle("too many wrong passwords came from your address", 10*time.Second, 30),
		guessesBy:   newThrottle("too many wrong passwords were tried for this name", time.Minute, 10),
		guessesAt:   newThrottle("too many wrong passwords were tried for this name, from several addresses", 10*time.Second, 100),
	}
	s.reports, s.signatures, s.pairs = browse.NewReports(s.Index), browse.NewSignatures(s.Index), browse.NewPairs(s.Index)
	s.searcher, s.teacher = search.New(s.Index), teach.NewTeacher(s.Index)
	s.previewer = teach.NewPreviewer(s.Index, s.searcher)
	s.replier = &reply.Replier{Store: s.Store, Index: s.Index, Log: s.Log, Link: s.publicLink}
	if s.RateLimit > 0 {
		s.requests = newThrottle(fmt.Sprintf("you are over the limit of %d requests a minute", s.RateLimit), time.Minute/time.Duration(s.RateLimit), s.RateLimit)
	}
	if s.OIDC.Issuer != "" {
		s.provider = &provider{OIDC: s.OIDC, client: &http.Client{Timeout: 15 * time.Second}}
	}
	e.HTTPErrorHandler, e.IPExtractor = s.handleError, addressBehind(s.Proxies)
	e.Pre(s.withSite)
	e.Use(s.observe, middleware.RecoverWithConfig(middleware.RecoverConfig{LogErrorFunc: panicked, DisableStackAll: true, DisableErrorHandler: true}), secureHeaders)
	if s.Personal {
		e.Use(loopbackHost)
	}
	e.Use(s.sameOrigin())
	s.register()
	return s
}

func (s *Server) ready(c echo.Context) error {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(c.Request().Context(), patience)
	defer cancel()
	if err := s.Store.Ping(ctx); err != nil {
		s.Log.DebugContext(ctx, "the database does not answer", "error", err)
		return echo.NewHTTPError(http.StatusServiceUnavailable, "the database does not answer")
	}
	if !s.Index.Follower.Ready() {
		return echo.NewHTTPError(http.StatusServiceUnavailable, "the index is still catching up")
	}
	return c.String(http.StatusOK, "ok\n")
}

func asset(c echo.Context) error {
	content := views.Asset(c.Param("name"))
	if content == nil {
		return echo.ErrNotFound
	}
	// Pages name an asset with its version, so what is cached is never stale.
	c.Response().Header().Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	return c.Blob(http.StatusOK, mime.TypeByExtension(path.Ext(c.Param("name"))), content)
}

func render(c echo.Context, status int, page templ.Component) error {
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMETextHTMLCharsetUTF8)
	c.Response().WriteHeader(status)
	return page.Render(c.Request().Context(), c.Response())
}

// renderForm shows a form, with why it was refused if it was. Any other failure is returned.
func renderForm(c echo.Context, failure error, refusal *string, page templ.Component) error {
	status, why, ok := refused(failure)
	if failure != nil && !ok {
		return failure
	}
	*refusal = why
	setRetryAfter(c, failure)
	return render(c, cmp.Or(status, http.StatusOK), page)
}
