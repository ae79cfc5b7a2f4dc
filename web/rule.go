package web

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/views"
)

type ruleRequest struct {
	store.Rule
	Base string `json:"base"`
}

func newRuleID() string { return strings.ToLower(rand.Text()[:8]) }

func readRule(c echo.Context) (*ruleRequest, error) {
	var r ruleRequest
	err := readJSON(c, &r, maxSmallBody, true)
	r.ID = cmp.Or(pathParam(c, "rule"), r.ID, newRuleID())
	return &r, err
}

func (s *Server) saveRule(c echo.Context, key store.Key, r *ruleRequest) (*views.Done, error) {
	rule, err := index.CheckRule(r.Rule)
	if err != nil {
		return nil, err
	}
	return s.teach(c, store.Teaching{Report: key, Lesson: store.Lesson{Rule: rule}, Base: r.Base})
}

func (s *Server) removeRule(c echo.Context, id, base string) (*views.Done, error) {
	return s.teach(c, store.Teaching{Report: reportKey(c), Lesson: store.Lesson{Rule: &store.Rule{ID: id}}, Remove: true, Base: base})
}

func (s *Server) previewRule(c echo.Context, key store.Key, r store.Rule) (*index.Preview, error) {
	rule, err := index.CheckRule(r)
	if err != nil {
		return nil, err
	}
	if err := s.Store.CheckExists(c.Request().Context(), key); err != nil {
		return nil, err
	}
	return s.Index.Preview(c.Request().Context(), key, *rule)
}

// savedRule is the reply to saving a rule.
type savedRule struct {
	*views.Done
	Warnings []string `json:"warnings"`
}

func (s *Server) saveRuleAPI(c echo.Context) error {
	r, err := readRule(c)
	if err != nil {
		return err
	}
	done, err := s.saveRule(c, reportKey(c), r)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, savedRule{done, append([]string{}, done.Edit.Rule.Warnings()...)})
}

func (s *Server) removeRuleAPI(c echo.Context) error {
	done, err := s.removeRule(c, pathParam(c, "rule"), c.QueryParam("base"))
	return sendDone(c, done, err)
}

func (s *Server) previewRuleAPI(c echo.Context) error {
	r, err := readRule(c)
	if err != nil {
		return err
	}
	preview, err := s.previewRule(c, reportKey(c), r.Rule)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, preview)
}

type proposeRequest struct {
	picked
	Signature string `json:"signature"`
}

func (s *Server) proposeRuleAPI(c echo.Context) error {
	var r proposeRequest
	if err := readJSON(c, &r, maxJSONWithLog, true); err != nil {
		return err
	}
	q, err := r.question()
	if err != nil {
		return err
	}
	example, err := s.Index.Example(c.Request().Context(), q, r.Signature)
	if err != nil {
		return err
	}
	rule, ok := index.ProposeRule(example)
	if !ok {
		return fmt.Errorf("%w failure: it has no words that would be the same in another log", store.ErrInvalid)
	}
	rule.ID = newRuleID()
	proposed, err := index.CheckRule(rule)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, proposed)
}
