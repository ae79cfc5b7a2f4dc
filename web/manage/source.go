package manage

import (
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
	store   *store.Store
	replier *reply.Replier
}

// NewSources returns handlers that preview their comments with replier.
func NewSources(s *store.Store, replier *reply.Replier) *Sources { return &Sources{s, replier} }

// ListPage shows the sources and the form that adds one.
func (h *Sources) ListPage(c echo.Context) error {
	blank := store.Source{SourceSettings: store.SourceSettings{SourceOptions: store.DefaultSourceOptions()}}
	return h.renderSources(c, &blank, nil)
}

func (h *Sources) renderSources(c echo.Context, typed *store.Source, failure error) (err error) {
	page := views.SourcesPage{Typed: typed}
	page.Sources, err = h.sourceStates(c)
	if err != nil {
		return err
	}
	return respond.Form(c, failure, &page.Refusal, views.Sources(&page))
}

func (h *Sources) sourceStates(c echo.Context) ([]views.SourceState, error) {
	sources, err := h.store.Sources(c.Request().Context())
	states := make([]views.SourceState, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		states[i], err = h.sourceState(c, sources[i])
	}
	return states, err
}

func (h *Sources) sourceState(c echo.Context, src *store.Source) (views.SourceState, error) {
	status, err := h.store.SourceStatus(c.Request().Context(), src)
	if err != nil {
		return views.SourceState{}, err
	}
	return views.NewSourceState(src, status), nil
}

func (h *Sources) namedSourceState(c echo.Context) (views.SourceState, error) {
	src, err := h.namedSource(c)
	if err != nil {
		return views.SourceState{}, err
	}
	return h.sourceState(c, src)
}

// AddPage adds a source, and leads to its page.
func (h *Sources) AddPage(c echo.Context) error {
	fields, err := body.Fields(c)
	if err != nil {
		return err
	}
	src := &store.Source{Name: fields.Get("name"), Token: fields.Get("token"), SourceSettings: store.SourceSettings{
		Kind: fields.Get("kind"), URL: fields.Get("url"), Project: fields.Get("project"), User: fields.Get("user"),
		Tracker: fields.Get("tracker"), Private: fields.Has("private"), SourceOptions: store.DefaultSourceOptions(),
	}}
	added := *src
	if err := seeds.AddSource(c.Request().Context(), h.store, &added); err != nil {
		return h.renderSources(c, src, err)
	}
	return respond.Redirect(c, views.SourcePath(added.Name))
}

func (h *Sources) namedSource(c echo.Context) (*store.Source, error) {
	return h.store.Source(c.Request().Context(), c.Param("name"))
}

// Page shows a source with its latest replies.
func (h *Sources) Page(c echo.Context) error { return h.renderSource(c, views.SourcePage{}, nil) }

func (h *Sources) renderSource(c echo.Context, page views.SourcePage, failure error) (err error) {
	page.SourceState, err = h.namedSourceState(c)
	if err != nil {
		return err
	}
	page.Replies, err = h.replies(c, page.Source)
	if err != nil {
		return err
	}
	client, _ := seeds.Connect(page.Source) // a source that cannot connect takes no webhooks
	_, page.Hooked = client.(remote.Hooked)
	return respond.Form(c, failure, &page.Refusal, views.Source(&page))
}

func (h *Sources) replies(c echo.Context, src *store.Source) ([]views.Reply, error) {
	const shown = 20
	bugs, err := h.store.Replies(c.Request().Context(), src.Name, shown)
	replies := []views.Reply{}
	for i := 0; i < len(bugs) && err == nil; i++ {
		r := views.Reply{Key: bugs[i].Key, State: bugs[i].Reply, Problem: bugs[i].Problem, Time: bugs[i].Moved}
		if r.State == store.ReplyPreviewed {
			r.Preview, err = h.replier.Comment(c.Request().Context(), src, r.Key)
		}
		replies = append(replies, r)
	}
	return replies, err
}

// ChangePage carries out the button that was pressed on a source's page.
func (h *Sources) ChangePage(c echo.Context) error {
	ctx := c.Request().Context()
	src, err := h.namedSource(c)
	if err != nil {
		return err
	}
	fields, err := body.Fields(c)
	if err != nil {
		return err
	}
	next := views.SourcePath(src.Name)
	switch fields.Get("do") {
	case "test":
		err = seeds.TestSource(ctx, h.store, src)
		return h.renderSource(c, views.SourcePage{Tested: err == nil}, err)
	case "webhook":
		if given := fields.Get("secret"); given != "" {
			err = h.store.SetHookSecret(ctx, src.Name, given)
			break
		}
		secret, err := h.store.NewHookSecret(ctx, src.Name)
		if err != nil {
			return err
		}
		return h.renderSource(c, views.SourcePage{NewSecret: secret}, nil)
	case "sync":
		err = seeds.WantSync(ctx, h.store, src, false)
	case "reread":
		err = seeds.WantSync(ctx, h.store, src, true)
	case "confirm":
		err = h.confirmVanished(c, src, fields)
	case "remove":
		next, err = "/sources", h.store.RemoveSource(ctx, src.Name)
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
	return seeds.Confirm(c.Request().Context(), h.store, src, shown)
}

func (h *Sources) saveSourceForm(c echo.Context, src *store.Source, fields url.Values) (err error) {
	options := store.SourceOptions{Answer: store.AnswerMode(fields.Get("answer")), NameOthers: fields.Has("name_others")}
	options.Minutes, err = body.Number(fields, "minutes")
	if err != nil {
		return err
	}
	return seeds.ChangeSource(c.Request().Context(), h.store, *src, options, fields.Get("token"))
}

type sourcesReply struct {
	Sources []views.SourceState `json:"sources"`
}

// ListAPI returns the sources with their sync status.
func (h *Sources) ListAPI(c echo.Context) error {
	sources, err := h.sourceStates(c)
	return respond.JSON(c, sourcesReply{sources}, err)
}

type sourceReply struct {
	views.SourceState
	Replies []views.Reply `json:"replies"`
}

// API returns a source with its latest replies.
func (h *Sources) API(c echo.Context) (err error) {
	var r sourceReply
	r.SourceState, err = h.namedSourceState(c)
	if err != nil {
		return err
	}
	r.Replies, err = h.replies(c, r.Source)
	return respond.JSON(c, r, err)
}

// SyncAPI asks for a sync, which runs in the background.
func (h *Sources) SyncAPI(c echo.Context) error {
	src, err := h.namedSource(c)
	if err != nil {
		return err
	}
	if err := seeds.WantSync(c.Request().Context(), h.store, src, false); err != nil {
		return err
	}
	return c.NoContent(http.StatusAccepted)
}
