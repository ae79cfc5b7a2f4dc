package manage

import (
	"context"
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/reply"
	"github.com/seenit-kb/seenit/web/respond"
)

// Sources has the handlers for the trackers that Seenit syncs with.
type Sources struct {
	Store *store.Store
	// Replier previews their comments.
	Replier *reply.Replier
}

// ListPage shows the sources and the form that adds one.
func (h *Sources) ListPage(c echo.Context) error {
	blank := store.Source{SourceSettings: store.SourceSettings{SourceOptions: store.DefaultSourceOptions()}}
	return h.renderSources(c, &blank, nil)
}

func (h *Sources) renderSources(c echo.Context, typed *store.Source, failure error) error {
	page, err := h.List(c)
	if err != nil {
		return err
	}
	page.Typed = typed
	return respond.Form(c, failure, &page.Refusal, views.Sources(&page))
}

// List returns the sources with their sync status.
func (h *Sources) List(c echo.Context) (views.SourcesPage, error) {
	sources, err := h.Store.Sources(c.Request().Context())
	states := make([]views.SourceState, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		states[i], err = StateOf(c.Request().Context(), h.Store, sources[i])
	}
	return views.SourcesPage{Sources: states}, err
}

// StateOf returns a source with its sync status.
func StateOf(ctx context.Context, s *store.Store, src *store.Source) (views.SourceState, error) {
	status, err := s.SourceStatus(ctx, src)
	if err != nil {
		return views.SourceState{}, err
	}
	return views.NewSourceState(src, status), nil
}

// Named returns the source that the path names, with its latest replies.
func (h *Sources) Named(c echo.Context) (page views.SourcePage, err error) {
	src, err := h.namedSource(c)
	if err == nil {
		page.SourceState, err = StateOf(c.Request().Context(), h.Store, src)
	}
	if err == nil {
		page.Replies, err = h.replies(c, src)
	}
	return page, err
}

// AddPage adds a source, and leads to its page.
func (h *Sources) AddPage(c echo.Context, fields url.Values) error {
	src := &store.Source{Name: fields.Get("name"), Token: fields.Get("token"), SourceSettings: store.SourceSettings{
		Kind: fields.Get("kind"), URL: fields.Get("url"), Project: fields.Get("project"), User: fields.Get("user"),
		Tracker: fields.Get("tracker"), Private: fields.Has("private"), SourceOptions: store.DefaultSourceOptions(),
	}}
	added := *src
	if err := seeds.AddSource(c.Request().Context(), h.Store, &added); err != nil {
		return h.renderSources(c, src, err)
	}
	return respond.Redirect(c, views.SourcePath(added.Name))
}

func (h *Sources) namedSource(c echo.Context) (*store.Source, error) {
	return h.Store.Source(c.Request().Context(), c.Param("name"))
}

// Page shows a source with its latest replies.
func (h *Sources) Page(c echo.Context) error { return h.renderSource(c, views.SourcePage{}, nil) }

func (h *Sources) renderSource(c echo.Context, page views.SourcePage, failure error) error {
	stored, err := h.Named(c)
	if err != nil {
		return err
	}
	page.SourceState, page.Replies = stored.SourceState, stored.Replies
	client, _ := seeds.Connect(page.Source) // a source that cannot connect takes no webhooks
	_, page.Hooked = client.(remote.Hooked)
	return respond.Form(c, failure, &page.Refusal, views.Source(&page))
}

func (h *Sources) replies(c echo.Context, src *store.Source) ([]views.Reply, error) {
	const shown = 20
	bugs, err := h.Store.Replies(c.Request().Context(), src.Name, shown)
	replies := []views.Reply{}
	for i := 0; i < len(bugs) && err == nil; i++ {
		r := views.Reply{Key: bugs[i].Key, State: bugs[i].Reply, Problem: bugs[i].Problem, Time: bugs[i].Moved}
		if r.State == store.ReplyPreviewed {
			r.Preview, _, err = h.Replier.Compose(c.Request().Context(), src, r.Key)
		}
		replies = append(replies, r)
	}
	return replies, err
}

// ChangePage carries out the button that was pressed on a source's page.
func (h *Sources) ChangePage(c echo.Context, fields url.Values) error {
	ctx := c.Request().Context()
	src, err := h.namedSource(c)
	if err != nil {
		return err
	}
	next := views.SourcePath(src.Name)
	switch fields.Get("do") {
	case "test":
		err = seeds.TestSource(ctx, h.Store, src)
		return h.renderSource(c, views.SourcePage{Tested: err == nil}, err)
	case "webhook":
		if given := fields.Get("secret"); given != "" {
			err = h.Store.SetHookSecret(ctx, src.Name, given)
			break
		}
		secret, err := h.Store.NewHookSecret(ctx, src.Name)
		if err != nil {
			return err
		}
		return h.renderSource(c, views.SourcePage{NewSecret: secret}, nil)
	case "sync":
		err = seeds.WantSync(ctx, h.Store, src, false)
	case "reread":
		err = seeds.WantSync(ctx, h.Store, src, true)
	case "confirm":
		err = h.confirmVanished(c, src, fields)
	case "remove":
		next, err = "/sources", h.Store.RemoveSource(ctx, src.Name)
	default:
		err = h.saveSourceForm(c, src, fields)
	}
	if err != nil {
		return h.renderSource(c, views.SourcePage{}, err)
	}
	return respond.Redirect(c, next)
}

func (h *Sources) confirmVanished(c echo.Context, src *store.Source, fields url.Values) error {
	shown, err := body.Number(fields, "count")
	if err != nil {
		return err
	}
	return seeds.Confirm(c.Request().Context(), h.Store, src, shown)
}

func (h *Sources) saveSourceForm(c echo.Context, src *store.Source, fields url.Values) (err error) {
	options := store.SourceOptions{Answer: store.AnswerMode(fields.Get("answer")), NameOthers: fields.Has("name_others")}
	options.Minutes, err = body.Number(fields, "minutes")
	if err != nil {
		return err
	}
	return seeds.ChangeSource(c.Request().Context(), h.Store, *src, options, fields.Get("token"))
}

// SyncAPI asks for a sync, which runs in the background.
func (h *Sources) SyncAPI(c echo.Context) error {
	src, err := h.namedSource(c)
	if err != nil {
		return err
	}
	if err := seeds.WantSync(c.Request().Context(), h.Store, src, false); err != nil {
		return err
	}
	return c.NoContent(http.StatusAccepted)
}
