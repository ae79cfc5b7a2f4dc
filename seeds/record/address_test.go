package record_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

func TestStubHasTheKeyThatImportGives(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ address, key, source string }{
		{" https://Bugzilla.example/show_bug.cgi?id=41#c3\n", "bugzilla.example/41", "bugzilla"},
		{"https://bugzilla.example/bugs/show_bug.cgi?format=multiple&id=41", "bugzilla.example/41", "bugzilla"},
		{"https://bugzilla.example/41", "bugzilla.example/41", ""},
		{"https://jira.example/jira/browse/shop-41?focusedCommentId=7", "jira.example/SHOP-41", "jira"},
		{"https://jira.example/jira/projects/SHOP/issues/SHOP-41?filter=allopenissues", "jira.example/SHOP-41", "jira"},
		{"https://jira.example/jira/software/c/projects/SHOP/boards/2?selectedIssue=SHOP-41", "jira.example/SHOP-41", "jira"},
		{"https://jira.example/jira/software/c/projects/SHOP/issues/?selectedIssue=shop-41", "jira.example/SHOP-41", "jira"},
		{"https://github.com/Acme/Shop/issues/41#issuecomment-7", "github.com~acme~shop/41", "github"},
		{"https://www.github.com/acme/shop/issues/41", "github.com~acme~shop/41", "github"},
		{"https://gitlab.example/acme/web/shop/-/issues/41/designs", "gitlab.example~acme~web~shop/41", "gitlab"},
		{"https://gitlab.example/acme/shop/-/work_items/41", "gitlab.example~acme~shop/41", "gitlab"},
		{"https://bugs.launchpad.net/ubuntu/+source/shop/+bug/41/comments/2", "bugs.launchpad.net/41", "launchpad"},
		{"https://launchpad.net/bugs/41", "bugs.launchpad.net/41", "launchpad"},
		{"http://redmine.example:3000/redmine/issues/41", "redmine.example/41", ""},
	} {
		if e, err := record.Stub(c.address); err != nil || e.String() != c.key || e.Source != c.source || !e.Stub {
			t.Errorf("%s: got %s from %q, %v, want %s from %q", c.address, e.Key, e.Source, err, c.key, c.source)
		}
	}
}

func TestStubOfAnyOtherPageIsNamedAfterItsAddress(t *testing.T) {
	t.Parallel()
	page, err := record.Stub("https://wiki.example/jams")
	same, sameErr := record.Stub("https://ci:pl4nted-s3cret@wiki.example/jams#top")
	other, otherErr := record.Stub("https://wiki.example/leaks")
	if err = errors.Join(err, sameErr, otherErr); err != nil || page.Key != same.Key || page.Key == other.Key || strings.Contains(same.URL, "pl4nted") {
		t.Errorf("got %s, %s at %s, and %s: %v", page.Key, same.Key, same.URL, other.Key, err)
	}
}

func TestStubRefusesWhatIsNoWebAddress(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"", "SHOP-41", "jira.example/browse/SHOP-41", "javascript:alert(1)", "ftp://bugs.example/41", "https:///41", "https://bugs example/41"} {
		if _, err := record.Stub(address); !errors.Is(err, store.ErrInvalid) {
			t.Errorf("%q gave %v", address, err)
		}
	}
}
