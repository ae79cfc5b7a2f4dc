package web

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index/taught"
	"github.com/seenit-kb/seenit/index/teach"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
	"github.com/seenit-kb/seenit/views"
	"github.com/seenit-kb/seenit/web/body"
	"github.com/seenit-kb/seenit/web/respond"
)

// rulePage opens the editor on the rule that the query string names, or else on a new rule, proposed from a signature if one is named.
func (h *teachHandlers) rulePage(c echo.Context) error {
	ctx, key, id := c.Request().Context(), body.ReportKey(c), c.QueryParam("rule")
	var rule store.Rule
	if id != "" {
		e, err := h.editing(c, key, store.Annotation{Rule: &store.Rule{ID: id}})
		if e.Latest == nil {
			return cmp.Or(err, fmt.Errorf("rule %s was %w", id, store.ErrNotFound))
		}
		rule = *e.Latest.Rule
	} else if signature := c.QueryParam("signature"); signature != "" {
		example, err := h.browser.Example(ctx, key, signature)
		if err != nil {
			return err
		}
		rule, _ = taught.RuleFrom(example)
	}
	return h.openRuleEditor(c, key, rule)
}

func (h *teachHandlers) ruleFromAnswerPage(c echo.Context, p *formPaste, fields url.Values) error {
	example, err := h.answers.exampleIn(c, p, fields.Get("signature"))
	if err != nil {
		return h.answers.renderAfterEdit(c, p, nil, err)
	}
	rule, _ := taught.RuleFrom(example)
	return h.openRuleEditor(c, body.KeyIn(fields), rule)
}

func (h *teachHandlers) openRuleEditor(c echo.Context, key store.Key, rule store.Rule) (err error) {
	rule.ID = cmp.Or(rule.ID, teach.NewRuleID())
	page := views.RulePage{Rule: rule}
	page.Editing, err = h.editing(c, key, store.Annotation{Rule: &rule})
	if err != nil {
		return err
	}
	return respond.Page(c, http.StatusOK, views.RuleForm(&page))
}

// submitRulePage saves a rule if its patterns are those that were last previewed. Otherwise it shows a preview.
func (h *teachHandlers) submitRulePage(c echo.Context, fields url.Values) (err error) {
	key, r := body.ReportKey(c), ruleRequest{Rule: ruleIn(fields), Base: fields.Get("base")}
	page := views.RulePage{Rule: r.Rule}
	var failure error
	switch {
	case fields.Has("remove"):
		_, failure = h.removeRule(c, r.ID, r.Base)
	case fields.Has("save") && fields.Get("previewed") == fingerprint(r.Rule):
		_, failure = h.saveRule(c, key, &r)
	default:
		page.Preview, failure = h.teacher.Preview(c.Request().Context(), key, r.Rule)
	}
	if failure == nil && page.Preview == nil {
		return respond.Redirect(c, views.ReportPath(key)+"#rules")
	}
	page.Editing, err = h.editing(c, key, store.Annotation{Rule: &r.Rule})
	if err != nil {
		return err
	}
	setConflict(&page.Editing, r.Base, failure)
	if failure == nil || page.Conflict {
		page.Previewed = fingerprint(r.Rule)
	}
	return respond.Form(c, failure, &page.Refusal, views.RuleForm(&page))
}

// fingerprint is a hash of the parts of a rule that decide what it hits.
func fingerprint(r store.Rule) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v %#v %#v %t", r.All, r.Any, r.None, r.SameLine))
	return hex.EncodeToString(sum[:8])
}

func ruleIn(fields url.Values) store.Rule {
	r := store.Rule{
		ID: fields.Get("rule"), SameLine: fields.Get("scope") == "line", Tentative: fields.Has("tentative"), Remark: fields.Get("remark"),
		Hits: samplesIn(fields["hit"]), Misses: samplesIn(fields["miss"]),
	}
	needs, kinds := fields["need"], fields["kind"]
	for i, text := range fields["pattern"] {
		if strings.TrimSpace(text) == "" || i >= len(needs) || i >= len(kinds) {
			continue
		}
		list := &r.All
		switch needs[i] {
		case "any":
			list = &r.Any
		case "none":
			list = &r.None
		}
		*list = append(*list, store.Pattern{Text: text, Regexp: kinds[i] == "regexp"})
	}
	return r
}

func samplesIn(boxes []string) []string {
	filled := lists.Filter(boxes, func(box string) bool { return strings.TrimSpace(box) != "" })
	return lists.Map(filled, func(box string) string { return strings.ReplaceAll(box, "\r\n", "\n") })
}
