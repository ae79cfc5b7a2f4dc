package web

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
)

type ruleRequest struct {
	store.Rule
	Base string `json:"base"`
}

func readRule(c echo.Context) (*ruleRequest, error) {
	var r ruleRequest
	err := readJSON(c, &r, maxSmallBody, true)
	r.ID = cmp.Or(pathParam(c, "rule"), r.ID, teach.NewRuleID())
	return &r, err
}

func (s *Server) saveRule(c echo.Context, key store.Key, r *ruleRequest) (*teach.Done, error) {
	rule, err := teach.CheckRule(r.Rule)
	if err != nil {
		return nil, err
	}
	return s.teach(c, store.Teaching{Report: key, Lesson: store.Lesson{Rule: rule}, Base: r.Base})
}

func (s *Server) removeRule(c echo.Context, id, base string) (*teach.Done, error) {
	return s.teach(c, store.Teaching{Report: reportKey(c), Lesson: store.Lesson{Rule: &store.Rule{ID: id}}, Remove: true, Base: base})
}

// savedRule is the reply to saving a rule.
type savedRule struct {
	*teach.Done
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
	preview, err := s.previewer.Preview(c.Request().Context(), reportKey(c), r.Rule)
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
	paste, err := s.Index.Matcher.Read(c.Request().Context(), q)
	if err != nil {
		return err
	}
	example, err := paste.Example(r.Signature)
	if err != nil {
		return err
	}
	proposed, err := teach.ProposeRule(example)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, proposed)
}
