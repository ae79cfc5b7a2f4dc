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
	"github.com/seenit-kb/seenit/views"
)

// rulePage edits the rule that the query string names or else starts one, from a failure if it names that.
func (s *Server) rulePage(c echo.Context) error {
	r, err := s.reports.Extract(c.Request().Context(), reportKey(c))
	if err != nil {
		return err
	}
	var rule store.Rule
	if id := c.QueryParam("rule"); id != "" {
		latest := r.History.Latest(store.Lesson{Rule: &store.Rule{ID: id}})
		if latest == nil {
			return fmt.Errorf("rule %s was %w", id, store.ErrNotFound)
		}
		rule = *latest.Rule
	} else if example, ok := r.Example(c.QueryParam("signature")); ok {
		rule, _ = taught.RuleFrom(example)
	}
	return s.openRuleEditor(c, r.Key, rule)
}

func (s *Server) ruleFromAnswerPage(c echo.Context) error {
	p, fields, err := s.readCarried(c)
	if err != nil {
		return err
	}
	example, err := s.exampleIn(c, p, fields.Get("signature"))
	if err != nil {
		return s.answerAfter(c, p, nil, err)
	}
	rule, _ := taught.RuleFrom(example)
	return s.openRuleEditor(c, keyIn(fields), rule)
}

func (s *Server) openRuleEditor(c echo.Context, key store.Key, rule store.Rule) (err error) {
	rule.ID = cmp.Or(rule.ID, teach.NewRuleID())
	page := views.RulePage{Rule: rule}
	if page.Editing, err = s.editing(c, key, store.Lesson{Rule: &rule}); err != nil {
		return err
	}
	return render(c, http.StatusOK, views.RuleForm(&page))
}

// submitRulePage saves a rule only as it was last previewed. Otherwise it previews it.
func (s *Server) submitRulePage(c echo.Context) error {
	fields, err := readFields(c)
	if err != nil {
		return err
	}
	key, r := reportKey(c), ruleRequest{Rule: ruleIn(fields), Base: fields.Get("base")}
	page := views.RulePage{Rule: r.Rule}
	var failure error
	switch {
	case fields.Has("remove"):
		_, failure = s.removeRule(c, r.ID, r.Base)
	case fields.Has("save") && fields.Get("previewed") == fingerprint(r.Rule):
		_, failure = s.saveRule(c, key, &r)
	default:
		page.Preview, failure = s.previewer.Preview(c.Request().Context(), key, r.Rule)
	}
	if failure == nil && page.Preview == nil {
		return redirect(c, views.ReportPath(key)+"#rules")
	}
	if page.Editing, err = s.editing(c, key, store.Lesson{Rule: &r.Rule}); err != nil {
		return err
	}
	status, ok := refuse(&page.Editing, r.Base, failure)
	if failure != nil && !ok {
		return failure
	}
	if failure == nil || page.Conflict {
		page.Previewed = fingerprint(r.Rule)
	}
	return render(c, cmp.Or(status, http.StatusOK), views.RuleForm(&page))
}

// fingerprint changes with what a rule hits.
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

func samplesIn(boxes []string) (samples []string) {
	for _, box := range boxes {
		if strings.TrimSpace(box) != "" {
			samples = append(samples, strings.ReplaceAll(box, "\r\n", "\n"))
		}
	}
	return samples
}
