package web

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/seeds"
	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) sourcesPage(c echo.Context) error {
	blank := store.Source{SourceSettings: store.SourceSettings{SourceOptions: store.DefaultSourceOptions()}}
	return s.renderSources(c, &blank, nil)
}

func (s *Server) renderSources(c echo.Context, typed *store.Source, failure error) (err error) {
	page := views.SourcesPage{Typed: typed}
	page.Sources, err = s.sourceStates(c)
	if err != nil {
		return err
	}
	return renderForm(c, failure, &page.Refusal, views.Sources(&page))
}

func (s *Server) sourceStates(c echo.Context) ([]views.SourceState, error) {
	sources, err := s.Store.Sources(c.Request().Context())
	states := make([]views.SourceState, len(sources))
	for i := 0; i < len(sources) && err == nil; i++ {
		states[i], err = s.sourceState(c, sources[i])
	}
	return states, err
}

func (s *Server) sourceState(c echo.Context, src *store.Source) (views.SourceState, error) {
	status, err := s.Store.SourceStatus(c.Request().Context(), src)
	if err != nil {
		return views.SourceState{}, err
	}
	return views.NewSourceState(src, status), nil
}

func (s *Server) namedSourceState(c echo.Context) (views.SourceState, error) {
	src, err := s.namedSource(c)
	if err != nil {
		return views.SourceState{}, err
	}
	return s.sourceState(c, src)
}

func (s *Server) addSourcePage(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	src := &store.Source{Name: fields.Get("name"), Token: fields.Get("token"), SourceSettings: store.SourceSettings{
		Kind: fields.Get("kind"), URL: fields.Get("url"), Project: fields.Get("project"), User: fields.Get("user"),
		Tracker: fields.Get("tracker"), Private: fields.Has("private"), SourceOptions: store.DefaultSourceOptions(),
	}}
	added := *src
	if err := seeds.AddSource(c.Request().Context(), s.Store, &added); err != nil {
		return s.renderSources(c, src, err)
	}
	return redirect(c, views.SourcePath(added.Name))
}

func (s *Server) namedSource(c echo.Context) (*store.Source, error) {
	return s.Store.Source(c.Request().Context(), c.Param("name"))
}

func (s *Server) sourcePage(c echo.Context) error { return s.renderSource(c, views.SourcePage{}, nil) }

func (s *Server) renderSource(c echo.Context, page views.SourcePage, failure error) (err error) {
	page.SourceState, err = s.namedSourceState(c)
	if err != nil {
		return err
	}
	if page.Replies, err = s.replies(c, page.Source); err != nil {
		return err
	}
	client, _ := seeds.Connect(page.Source) // without one, there are no webhooks
	_, page.Hooked = client.(remote.Hooked)
	return renderForm(c, failure, &page.Refusal, views.Source(&page))
}

func (s *Server) replies(c echo.Context, src *store.Source) ([]views.Reply, error) {
	const shown = 20
	bugs, err := s.Store.Replies(c.Request().Context(), src.Name, shown)
	replies := []views.Reply{}
	for i := 0; i < len(bugs) && err == nil; i++ {
		r := views.Reply{Key: bugs[i].Key, State: bugs[i].Reply, Problem: bugs[i].Problem, Time: bugs[i].Moved}
		if r.State == store.ReplyPreviewed {
			r.Preview, err = s.replier.Comment(c.Request().Context(), src, r.Key)
		}
		replies = append(replies, r)
	}
	return replies, err
}

func (s *Server) changeSourcePage(c echo.Context) error {
	ctx := c.Request().Context()
	src, err := s.namedSource(c)
	if err != nil {
		return err
	}
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	next := views.SourcePath(src.Name)
	switch fields.Get("do") {
	case "test":
		err = seeds.TestSource(ctx, s.Store, src)
		return s.renderSource(c, views.SourcePage{Tested: err == nil}, err)
	case "webhook":
		if given := fields.Get("secret"); given != "" {
			err = s.Store.SetHookSecret(ctx, src.Name, given)
			break
		}
		secret, err := s.Store.NewHookSecret(ctx, src.Name)
		if err != nil {
			return err
		}
		return s.renderSource(c, views.SourcePage{NewSecret: secret}, nil)
	case "sync":
		err = seeds.WantSync(ctx, s.Store, src, false)
	case "reread":
		err = seeds.WantSync(ctx, s.Store, src, true)
	case "confirm":
		err = s.confirmVanished(c, src, fields)
	case "remove":
		next, err = "/sources", s.Store.RemoveSource(ctx, src.Name)
	default:
		err = s.saveSourceForm(c, src, fields)
	}
	if err != nil {
		return s.renderSource(c, views.SourcePage{}, err)
	}
	return redirect(c, next)
}

func (s *Server) confirmVanished(c echo.Context, src *store.Source, fields url.Values) error {
	shown, err := number(fields, "count")
	if err != nil {
		return err
	}
	return seeds.Confirm(c.Request().Context(), s.Store, src, shown)
}

func (s *Server) saveSourceForm(c echo.Context, src *store.Source, fields url.Values) (err error) {
	options := store.SourceOptions{Answer: store.AnswerMode(fields.Get("answer")), NameOthers: fields.Has("name_others")}
	if options.Minutes, err = number(fields, "minutes"); err != nil {
		return err
	}
	return seeds.ChangeSource(c.Request().Context(), s.Store, *src, options, fields.Get("token"))
}

type sourcesReply struct {
	Sources []views.SourceState `json:"sources"`
}

func (s *Server) sourcesAPI(c echo.Context) error {
	sources, err := s.sourceStates(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, sourcesReply{sources})
}

type sourceReply struct {
	views.SourceState
	Replies []views.Reply `json:"replies"`
}

func (s *Server) sourceAPI(c echo.Context) (err error) {
	var r sourceReply
	r.SourceState, err = s.namedSourceState(c)
	if err != nil {
		return err
	}
	if r.Replies, err = s.replies(c, r.Source); err != nil {
		return err
	}
	return c.JSON(http.StatusOK, r)
}

func (s *Server) syncAPI(c echo.Context) error {
	src, err := s.namedSource(c)
	if err != nil {
		return err
	}
	if err := seeds.WantSync(c.Request().Context(), s.Store, src, false); err != nil {
		return err
	}
	return c.NoContent(http.StatusAccepted)
}
