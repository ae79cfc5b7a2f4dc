package web

import (
	"context"
	"fmt"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/views/digest"
)

func (s *Server) matchAPI(c echo.Context) error {
	wait, err := flag(c.QueryParams(), "wait", false)
	if err != nil {
		return err
	}
	send, err := answerSender(c)
	if err != nil {
		return err
	}
	q, err := readQuestion(c)
	if err != nil {
		return err
	}
	if wait {
		unhurried(c)
	}
	answer, err := s.match(c.Request().Context(), q, wait)
	if err != nil {
		return err
	}
	return send(answer)
}

// answerSender returns what writes an answer in the format that the query string asks for.
func answerSender(c echo.Context) (func(*answer.Answer) error, error) {
	draft, err := flag(c.QueryParams(), "draft", false)
	if err != nil {
		return nil, err
	}
	if name := c.QueryParam("format"); !draft && (name == "" || name == "json") {
		return func(a *answer.Answer) error { return c.JSON(http.StatusOK, a) }, nil
	}
	format, err := digest.ParseFormat(c.QueryParam("format"))
	if err != nil {
		return nil, err
	}
	return func(a *answer.Answer) error {
		if !draft {
			return c.String(http.StatusOK, digest.Answer(a, format, site(c).ReportURL))
		}
		if len(a.Failures) == 0 {
			return fmt.Errorf("%w draft: no failure was found to report", store.ErrInvalid)
		}
		return c.String(http.StatusOK, digest.Draft(a, 0, format))
	}, nil
}

func (s *Server) matchPage(c echo.Context) error {
	page, err := s.answerPost(c)
	if status, refusal, ok := refused(err); ok && status != http.StatusTooManyRequests {
		return s.renderHome(c, status, refusal)
	} else if err != nil {
		return err
	}
	return render(c, http.StatusOK, page)
}

func (s *Server) answerPost(c echo.Context) (templ.Component, error) {
	if mediaType(c) == echo.MIMEMultipartForm {
		return s.answerForm(c)
	}
	q, err := readQuestion(c)
	if err != nil {
		return nil, err
	}
	return s.answerView(c, q)
}

func (s *Server) answerView(c echo.Context, q index.Question) (templ.Component, error) {
	answer, err := s.match(c.Request().Context(), q, false)
	if err != nil {
		return nil, err
	}
	return views.Answer(&views.AnswerPage{Answer: answer, Carry: pack(answer)}), nil
}

// match gives the index a moment to take in what was just stored. After that
// it answers from what is indexed, and the answer says how much is not. With
// wait, it gives the index as long as it needs, and fails if indexing does.
func (s *Server) match(ctx context.Context, q index.Question, wait bool) (*answer.Answer, error) {
	await := s.Index.Follower.AwaitBriefly
	if wait {
		await = s.Index.Follower.Await
	}
	if err := await(ctx); err != nil {
		return nil, err
	}
	return s.matchNow(ctx, q)
}

func (s *Server) matchNow(ctx context.Context, q index.Question) (*answer.Answer, error) {
	answer, err := s.Index.Matcher.Match(ctx, q)
	if err == nil {
		s.metrics.answers.WithLabelValues(string(answer.Verdict)).Inc()
	}
	return answer, err
}

// awaitIndex lets a list show a change that was just made, and returns how many reports are still not indexed.
func (s *Server) awaitIndex(ctx context.Context) (pending int, err error) {
	if err := s.Index.Follower.AwaitBriefly(ctx); err != nil {
		return 0, err
	}
	return s.Index.Follower.Pending(ctx)
}
