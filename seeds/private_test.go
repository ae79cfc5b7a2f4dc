package seeds_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store"
)

const (
	privateBug   = `{"bugs": [{"id": 5, "summary": "Till leaks", "groups": ["security"], "last_change_time": "2025-03-01T09:00:00Z"}]}`
	disclosedBug = `{"bugs": [{"id": 5, "summary": "Till leaks", "groups": [], "last_change_time": "2025-04-01T09:00:00Z"}]}`
	itsComments  = `{"bugs": {"5": {"comments": [{"count": 0, "text": "hush"}, {"count": 1, "text": "hush again"}]}}}`
	itsRow       = "bug_id,short_desc\n5,Till leaks\n"
)

// holds reports whether a text is in any stored report.
func (b *base) holds(text string) bool {
	return slices.ContainsFunc(b.all(), func(r store.Report) bool { return strings.Contains(fmt.Sprint(r.Texts(), r.Versions), text) })
}

func TestCommentsOfAPrivateBugStayOut(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	b.read(itsComments, "1 waiting")
	b.read(privateBug, "1 skipped")
	b.read(itsComments, "1 skipped")
	b.read(itsRow, "1 added")
	if b.read(itsComments, "1 skipped"); b.holds("hush") {
		t.Errorf("stored %+v", b.all())
	}
	b.read(disclosedBug, "1 updated")
	b.read(itsComments, "1 updated")
}

func TestPrivateOptionAdmitsSkippedComments(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	b.read(privateBug+itsComments, "2 skipped")
	b.options.Private = true
	if b.read(itsComments+privateBug, "1 added, 1 waiting"); !b.holds("hush again") {
		t.Errorf("stored %+v", b.all())
	}
}

func TestStoredBugThatTurnsPrivateIsRemoved(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	earlier := strings.Replace(disclosedBug, "2025-04", "2025-02", 1)
	b.read(earlier, "1 added")
	if status := b.read(privateBug, "1 skipped"); !strings.Contains(fmt.Sprint(status.Problems), "bugzilla/5 has become private") || len(b.all()) > 0 {
		t.Errorf("got %v, and stored %+v", status.Problems, b.all())
	}
	b.read(earlier, "1 skipped")
	b.read(disclosedBug, "1 added")
}

func TestBugThatWasImportedAsPrivateStays(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	b.options.Private = true
	b.read(privateBug, "1 added")
	b.options.Private = false
	if b.read(privateBug, "1 skipped"); len(b.all()) != 1 {
		t.Errorf("stored %+v", b.all())
	}
}

func TestPrivateAttachmentInJSONLinesStaysOut(t *testing.T) {
	t.Parallel()
	b := newBase(t)
	b.read(`{"title": "Jam", "versions": [4.0, 4.5], "attachments": [{"body": "hush", "private": true}, {"body": "log"}]}`, "1 added")
	if b.holds("hush") || !b.holds("log") || !b.holds("[4.0 4.5]") {
		t.Errorf("stored %+v", b.all())
	}
}
