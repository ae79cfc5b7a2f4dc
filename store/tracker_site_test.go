package store_test

import (
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestSiteFromAnAddressThatABrowserShows(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ kind, typed, want string }{
		{"bugzilla", "example.com/bugzilla/", "/bugzilla/show_bug.cgi?id=7"},
		{"bugzilla", "https://example.com/show_bug.cgi?id=5&GoAheadAndLogIn=1#c3", "/show_bug.cgi?id=7"},
		{"bugzilla", "https://example.com/buglist.cgi?product=Till&list_id=99", "/show_bug.cgi?id=7"},
		{"jira", "https://example.com/browse/TILL-1?focusedCommentId=3", "/browse/7"},
		{"jira", "https://example.com/jira/issues/?jql=project%3DTILL", "/jira/browse/7"},
		{"jira", "https://example.com/jira/software/c/projects/TILL/boards/1", "/browse/7"},
		{"redmine", "https://example.com/projects/till/issues?set_filter=1", "/issues/7"},
		{"redmine", "https://example.com/issues/4.json", "/issues/7"},
		{"github", "https://example.com/shop/till/issues?q=is%3Aopen", "/shop/till/issues/7"},
		{"gitlab", "https://example.com/shop/till/-/issues/", "/shop/till/-/issues/7"},
		{"other", "https://example.com/view?ticket={id}&full=1", "/view?ticket=7&full=1"},
	} {
		site, err := store.ParseSite(test.typed)
		storetest.Must(t, err)
		got, err := site.BugURL(test.kind, "7")
		if err != nil || got != "https://example.com"+test.want {
			t.Errorf("%s gave %s, %v; want the path %s", test.typed, got, err, test.want)
		}
	}
}
