package launchpad

import (
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/seeds/recordtest"
	"github.com/seenit-kb/seenit/store"
)

func readAll(t *testing.T, xml string) []result {
	t.Helper()
	var results []result
	for r := range XML.Read(strings.NewReader(xml)) {
		results = append(results, recordtest.ResultOf(t, "launchpad", r))
	}
	return results
}

func FuzzXML(f *testing.F) {
	f.Add(recordtest.Fixture(f, "fixed-with-attachments.xml"))
	f.Add(recordtest.Fixture(f, "private-duplicate-cut-short.xml"))
	f.Fuzz(func(t *testing.T, xml string) { readAll(t, xml) })
}

func TestXML(t *testing.T) {
	t.Parallel()
	recordtest.Check(t, []result{{Position: "line 3", Report: store.Report{
		Key: store.Key{Tracker: "bugs.launchpad.net", ID: "41"}, URL: "https://bugs.launchpad.net/bugs/41",
		Title: "Checkout crashes", Body: "panic: nil cart", Status: "FIXRELEASED",
		FixedIn: []string{"1.2"}, Labels: []string{"crash", "cart"}, Created: day(1),
		Comments:    []store.Comment{{Author: "Maintainer", Created: day(2), Body: "Fixed."}},
		Attachments: []store.Attachment{{Name: "cart.log", Body: "cart is nil"}},
	}}}, readAll(t, recordtest.Fixture(t, "fixed-with-attachments.xml")))
}

func TestPrivateDuplicateInCutXML(t *testing.T) {
	t.Parallel()
	recordtest.Check(t, []result{
		{Position: "line 2", Private: true, Report: store.Report{
			Key: store.Key{Tracker: "bugs.launchpad.net", ID: "42"}, URL: "https://bugs.launchpad.net/bugs/42",
			Title: "Cannot pay", Body: "It crashes.", Status: "NEW", DuplicateOf: "41",
		}},
		{Position: "line 10", Err: "the XML is cut short on line 12, so records may be missing"},
	}, readAll(t, recordtest.Fixture(t, "private-duplicate-cut-short.xml")))
}
