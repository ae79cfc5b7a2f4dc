package seeds_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestExportIsFoundBelowWhatToolsPutAboveIt(t *testing.T) {
	t.Parallel()
	const (
		headers = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n"
		xml     = "<bugzilla>\n<bug><bug_id>1</bug_id><short_desc>Jam</short_desc></bug></bugzilla>"
		json    = `[{"number": 1, "title": "Jam"}]`
	)
	for _, content := range []string{
		headers + json, "HTTP/2 302\nlocation: /\n\n" + headers + xml, ")]}'\n" + json,
		"This XML file does not appear to have any style information associated with it.\n" + xml,
	} {
		b := newBase(t)
		if b.read(content, "1 added"); b.all()[0].Title != "Jam" {
			t.Errorf("%q gave %+v", content, b.all())
		}
	}
	if status := newBase(t).read(headers+json+"\n{", "1 added, 1 rejected"); status.Problems[0].Position != "line 5" {
		t.Errorf("got %v", status.Problems)
	}
	b := newBase(t)
	if b.read("HTTP/1.1 500 Oops\n\n{\"error\": \"jam\"}", "1 added"); !b.holds("500 Oops") {
		t.Errorf("a log gave %+v", b.all())
	}
}

func TestBrokenJSONAndXMLAreNotText(t *testing.T) {
	t.Parallel()
	for _, content := range []string{`{title: "Jam"}`, `["Jam"]`, `<bugzilla version="5`} {
		newBase(t).read(content, "1 rejected")
	}
	newBase(t).read("le\": \"Cut\"}\n{\"title\": \"Jam\"}", "1 added, 1 rejected")
}

func TestExportWithoutRecordsSaysSo(t *testing.T) {
	t.Parallel()
	for _, content := range []string{`[]`, `{"issues": []}`, "<bugzilla></bugzilla>", "id,title,status\n"} {
		if status := newBase(t).read(content, ""); !strings.Contains(fmt.Sprint(status.Problems), "no records") {
			t.Errorf("%q gave %v", content, status.Problems)
		}
	}
}

func TestJSONIsReadAsPeopleCopyIt(t *testing.T) {
	t.Parallel()
	for _, content := range []string{
		"# exported today\n```json\n{\"title\": \"Jam\"}\n```", "// bugs\n[\n  {\"title\": \"Jam\"},\n]\n", "[\n{\"title\": \"Jam\"}\n]",
	} {
		newBase(t).read(content, "1 added")
	}
}

func TestEncodingIsGivenOrDeclaredButNotGuessed(t *testing.T) {
	t.Parallel()
	const bug = "<bugzilla><bug><bug_id>1</bug_id>\n<short_desc>\xd1\xe1\xee\xe9</short_desc></bug></bugzilla>"
	for _, content := range []string{bug, "id,title\n1,\xd1\xe1\xee\xe9\n", "{\n\"title\": \"\xd1\xe1\xee\xe9\"}"} {
		b := newBase(t)
		if cause := b.read(content, "1 rejected").Problems[0].Cause; !strings.Contains(cause, "line 2 has the byte 0xD1; import it again with --encoding") {
			t.Errorf("%q gave %q", content, cause)
		}
		b.options.Encoding = "windows-1251"
		if b.read(content, "1 added"); b.all()[0].Title != "Сбой" {
			t.Errorf("%q gave %+v", content, b.all())
		}
	}
	for _, c := range []struct{ declared, given, content string }{
		{"Windows-1251", "", bug},
		{"ISO-8859-1", "cp1251", bug},
		{"UTF-16", "", strings.ToValidUTF8(bug, "Сбой")},
	} {
		b := newBase(t)
		b.options.Encoding = c.given
		if b.read(`<?xml version="1.0" encoding="`+c.declared+`"?>`+c.content, "1 added"); b.all()[0].Title != "Сбой" {
			t.Errorf("%s gave %+v", c.declared, b.all())
		}
	}
}
