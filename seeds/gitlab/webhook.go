package gitlab

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/seenit-kb/seenit/seeds/remote"
	"github.com/seenit-kb/seenit/store"
)

// Webhook takes the secret as the hook's secret token or as its signing token.
// A delivery's age does not matter, since a replay only has a bug fetched again.
func (c *client) Webhook(header http.Header, body []byte, secret string) (string, error) {
	if !hasToken(header, secret) && !isSigned(header, body, secret) {
		return "", remote.ErrForged
	}
	type subject struct {
		IID uint64 `json:"iid"`
	}
	var payload struct {
		Kind    string `json:"object_kind"`
		Project struct {
			Path string `json:"path_with_namespace"`
		} `json:"project"`
		Object subject `json:"object_attributes"`
		Issue  subject `json:"issue"`
	}
	if json.Unmarshal(body, &payload) != nil {
		return "", fmt.Errorf("%w webhook: its body is not as GitLab writes it", store.ErrInvalid)
	}
	var iid uint64
	switch payload.Kind {
	case "issue", "work_item":
		iid = payload.Object.IID
	case "note":
		iid = payload.Issue.IID
	}
	if iid == 0 || !strings.EqualFold(payload.Project.Path, c.Project) {
		return "", nil
	}
	return strconv.FormatUint(iid, 10), nil
}

// hasToken compares digests, so that the time taken does not tell even the secret's length.
func hasToken(header http.Header, secret string) bool {
	got, want := sha256.Sum256([]byte(header.Get("X-Gitlab-Token"))), sha256.Sum256([]byte(secret))
	return secret != "" && hmac.Equal(got[:], want[:])
}

// isSigned follows the Standard Webhooks specification.
func isSigned(header http.Header, body []byte, secret string) bool {
	encoded, ok := strings.CutPrefix(secret, "whsec_")
	key, err := base64.StdEncoding.DecodeString(encoded)
	if !ok || err != nil || len(key) == 0 {
		return false
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(header.Get("Webhook-Id") + "." + header.Get("Webhook-Timestamp") + "."))
	mac.Write(body)
	want := []byte("v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return slices.ContainsFunc(strings.Fields(header.Get("Webhook-Signature")), func(signature string) bool {
		return hmac.Equal([]byte(signature), want)
	})
}
