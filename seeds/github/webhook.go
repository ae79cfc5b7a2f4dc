package github

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

var errPayload = fmt.Errorf("%w webhook: its body is not as GitHub writes it", store.ErrInvalid)

// Webhook takes either content type. A ping is about no bug.
func (c *client) Webhook(header http.Header, body []byte, secret string) (string, error) {
	if err := remote.CheckSignature(header.Get("X-Hub-Signature-256"), body, secret); err != nil {
		return "", err
	}
	if event := header.Get("X-GitHub-Event"); event != "issues" && event != "issue_comment" {
		return "", nil
	}
	if bytes.HasPrefix(body, []byte("payload=")) {
		form, err := url.ParseQuery(string(body))
		if err != nil {
			return "", errPayload
		}
		body = []byte(form.Get("payload"))
	}
	var payload struct {
		Issue struct {
			Number      uint64    `json:"number"`
			PullRequest *struct{} `json:"pull_request"`
		} `json:"issue"`
		Repository struct {
			Name string `json:"full_name"`
		} `json:"repository"`
	}
	if json.Unmarshal(body, &payload) != nil {
		return "", errPayload
	}
	if payload.Issue.Number == 0 || payload.Issue.PullRequest != nil || !strings.EqualFold(payload.Repository.Name, c.Project) {
		return "", nil
	}
	return strconv.FormatUint(payload.Issue.Number, 10), nil
}
