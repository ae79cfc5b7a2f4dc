package web

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/respond"
)

type ruleRequest struct {
	store.Rule
	Base string `json:"base"`
}

func readRule(c echo.Context) (*ruleRequest, error) {
	var r ruleRequest
	err := body.JSON(c, &r)
	r.ID = cmp.Or(body.PathParam(c, "rule"), r.ID, teach.NewRuleID())
	return &r, err
}

func (h *teachHandlers) saveRule(c echo.Context, key store.Key, r *ruleRequest) (*teach.Done, error) {
	rule, err := teach.CheckRule(r.Rule)
	if err != nil {
		return nil, err
	}
	return edit(c, h.teacher, store.EditRequest{Report: key, Annotation: store.Annotation{Rule: rule}, Base: r.Base})
}

func (h *teachHandlers) removeRule(c echo.Context, id, base string) (*teach.Done, error) {
	return edit(c, h.teacher, store.EditRequest{Report: body.ReportKey(c), Annotation: store.Annotation{Rule: &store.Rule{ID: id}}, Remove: true, Base: base})
}

// savedRule is the reply to saving a rule.
type savedRule struct {
	*teach.Done
	Warnings []string `json:"warnings"`
}

func (h *teachHandlers) saveRuleAPI(c echo.Context) error {
	r, err := readRule(c)
	if err != nil {
		return err
	}
	done, err := h.saveRule(c, body.ReportKey(c), r)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, savedRule{done, append([]string{}, done.Edit.Rule.Warnings()...)})
}

func (h *teachHandlers) removeRuleAPI(c echo.Context) error {
	done, err := h.removeRule(c, body.PathParam(c, "rule"), c.QueryParam("base"))
	return respond.JSON(c, done, err)
}

func (h *teachHandlers) previewRuleAPI(c echo.Context) error {
	r, err := readRule(c)
	if err != nil {
		return err
	}
	preview, err := h.teacher.Preview(c.Request().Context(), body.ReportKey(c), r.Rule)
	return respond.JSON(c, preview, err)
}

type proposeRequest struct {
	pickedLog
	Signature string `json:"signature"`
}

func (h *teachHandlers) proposeRuleAPI(c echo.Context) error {
	var r proposeRequest
	if err := body.JSONWithLog(c, &r); err != nil {
		return err
	}
	q, err := r.question()
	if err != nil {
		return err
	}
	paste, err := h.matcher.Read(c.Request().Context(), q)
	if err != nil {
		return err
	}
	example, err := paste.Example(r.Signature)
	if err != nil {
		return err
	}
	proposed, err := teach.ProposeRule(example)
	return respond.JSON(c, proposed, err)
}
