package rules

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
)

func TestCheck(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		rule store.Rule
		want string
	}{
		{store.Rule{All: patterns("disk full"), Hits: []string{"Disk full"}, Misses: []string{"disk"}}, ""},
		{store.Rule{All: patterns("disk full"), Hits: []string{"disk full", "disk"}}, `must match sample 2, "disk"`},
		{store.Rule{All: patterns("disk"), Misses: []string{"disk ok"}}, `must not match sample 1, "disk ok"`},
		{store.Rule{All: patterns(`/(/`)}, "missing closing"},
		{store.Rule{All: patterns(`/\d+ ?ms/`)}, "add a phrase"},
		{store.Rule{All: patterns(`/disk|\d/`)}, "add a phrase"},
		{store.Rule{Any: patterns("disk"), None: patterns(`/\d/`)}, "add a phrase"},
		{store.Rule{All: patterns(`/\d+/`, "disk")}, ""},
		{store.Rule{All: patterns(`/abc\d+|abd\s+/`)}, ""},
		{store.Rule{All: patterns(`/[Oo][Oo]M/`)}, ""},
	} {
		err := Check(c.rule)
		if (err == nil) != (c.want == "") || (err != nil && (!errors.Is(err, store.ErrInvalid) || !strings.Contains(err.Error(), c.want))) {
			t.Errorf("%+v: got %v, want %q", c.rule, err, c.want)
		}
	}
}

func TestPropose(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		excerpt, kind, message string
		want                   []string
		sameLine               bool
	}{
		"one line": {"LeaseError: lease 41 of 10.0.0.1 has expired", "LeaseError", "lease <*> of <*> has expired",
			[]string{"LeaseError", "lease", "has expired"}, true},
		"two lines":          {"LeaseError\n  lease expired", "LeaseError", "lease expired", []string{"LeaseError", "lease expired"}, false},
		"kind not there":     {"lease expired", "SIGSEGV", "lease expired", []string{"lease expired"}, true},
		"mask within a word": {"lost contact with worker12", "", "lost contact with worker<*>", []string{"lost contact with"}, true},
		"secret":             {"bad token=[REDACTED] for vault", "", "bad token=[REDACTED] for vault", []string{"bad token", "for vault"}, true},
		"only an excerpt":    {"ERROR lease expired on 10.0.0.1", "", "", []string{"lease expired on"}, true},
		"nothing that stays": {"41 42", "", "<*> 42", nil, false},
		"nothing at all":     {},
	} {
		r, ok := Propose(c.excerpt, c.kind, c.message)
		if ok != (c.want != nil) || !slices.Equal(r.All, patterns(c.want...)) || r.SameLine != c.sameLine {
			t.Errorf("%s: got %+v, %t", name, r, ok)
		}
	}
}
