package bugzilla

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
		results = append(results, recordtest.ResultOf(t, "bugzilla", r))
	}
	return results
}

func FuzzXML(f *testing.F) {
	f.Add(recordtest.Fixture(f, "fixed-with-attachments.xml"))
	f.Add(recordtest.Fixture(f, "old-version-with-faults.xml"))
	f.Fuzz(func(t *testing.T, xml string) { readAll(t, xml) })
}

// fixedBug is what both formats of the same bug must give.
func fixedBug() store.Report {
	return store.Report{
		Key: store.Key{ID: "41"}, Title: "Checkout crashes", Body: "panic: <nil> cart",
		Project: "Shop", Component: "Cart", Status: "RESOLVED", Resolution: "FIXED",
		Versions: []string{"1.0", "1.1"}, FixedIn: []string{"1.2"}, Labels: []string{"crash", "regression"},
		Created: day(1), Updated: day(4),
		Comments:    []store.Comment{{Author: "Maintainer", Created: day(2), Body: "Fixed."}},
		Attachments: []store.Attachment{{Name: "cart.log", Body: "cart is nil"}},
	}
}

func TestXML(t *testing.T) {
	t.Parallel()
	want := fixedBug()
	want.Tracker, want.URL = "bugs.example.com", "https://bugs.example.com/show_bug.cgi?id=41"
	recordtest.Check(t, []result{{Position: "line 4", Report: want, Dropped: 2}}, readAll(t, recordtest.Fixture(t, "fixed-with-attachments.xml")))
}

func TestOldXMLWithFaults(t *testing.T) {
	t.Parallel()
	recordtest.Check(t, []result{
		{Position: "line 2", Skip: "error stub"},
		{Position: "line 3", Private: true, Notice: `"long ago" is not a date, so it is left out`, Report: store.Report{
			Key: store.Key{ID: "3"}, Title: "Newest first", Body: "It hangs.", Resolution: "DUPLICATE", DuplicateOf: "2", Created: day(1),
			Comments: []store.Comment{{Author: "triager", Created: day(2), Body: "*** This bug has been marked as a duplicate of 2 ***"}},
		}},
		{Position: "line 21", Err: "broken XML on line 21: element <short_desc> closed by </bug>; the rest of the file is not read"},
	}, readAll(t, recordtest.Fixture(t, "old-version-with-faults.xml")))
}
