package store_test

import (
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
)

func TestWarningsNameWhatIsBroad(t *testing.T) {
	t.Parallel()
	phrases := func(texts ...string) (patterns []store.Pattern) {
		for _, text := range texts {
			patterns = append(patterns, store.Pattern{Text: text})
		}
		return patterns
	}
	expression := func(text string) []store.Pattern { return []store.Pattern{{Text: text, Regexp: true}} }
	for _, c := range []struct {
		rule store.Rule
		want string
	}{
		{store.Rule{All: phrases("ERROR", "connection refused")}, "many failures have"},
		{store.Rule{All: phrases("Traceback (most recent call last)")}, "many failures have"},
		{store.Rule{All: phrases("java.lang.NullPointerException")}, "many failures have"},
		{store.Rule{All: phrases("exit code 137")}, "many failures have"},
		{store.Rule{All: phrases("quota")}, "one short word"},
		{store.Rule{All: phrases("错误")}, "many failures have"},
		{store.Rule{All: phrases("quota", "quota failed")}, "says little"},
		{store.Rule{All: phrases("quota", "disk")}, "different lines"},
		{store.Rule{Any: phrases("disk quota exceeded", "timed out")}, `alternative "timed out"`},
		{store.Rule{All: expression(`disk quota|[Ee]rrors?|exception`)}, "many failures have"},
		{store.Rule{All: expression(`(disk quota)? \d+`)}, "without any fixed word"},
		{store.Rule{All: phrases("quota", "disk"), SameLine: true}, ""},
		{store.Rule{All: phrases("disk quota"), Any: phrases("error", "failed")}, ""},
		{store.Rule{All: phrases("LeaseRenewalException")}, ""},
		{store.Rule{All: phrases("E0502")}, ""},
		{store.Rule{All: phrases("无法连接到数据库")}, ""},
		{store.Rule{All: expression(`lease \d+ (expired|revoked)`)}, ""},
	} {
		if got := strings.Join(c.rule.Warnings(), " "); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%+v: got %q, want %q", c.rule, got, c.want)
		}
	}
}
