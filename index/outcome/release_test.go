package outcome_test

import (
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/index/outcome"
	"github.com/seenit-kb/seenit/store"
)

func TestReadFindsTheReleasesWithTheFix(t *testing.T) {
	t.Parallel()
	for comment, want := range map[string]string{
		"Fixed in 1.2.3":                                              "1.2.3",
		"Released in v2.0, thanks!":                                   "v2.0",
		"This is fixed in 1.2.3, 1.3.1 and 2.0.0-rc1.":                "1.2.3 1.3.1 2.0.0-rc1",
		"It’s fixed in the 1.2.3 release of Till.":                    "1.2.3",
		"Fixed in till-1.2.3-4.el9":                                   "1.2.3-4.el9",
		"Fixed in the 4.0 branch and branch-3.5.":                     "4.0.x 3.5.x",
		"Fixed in till1.7":                                            "1.7",
		"Fixed as of Till `1.2.3`.":                                   "1.2.3",
		"Fixed in [v1.2.3](https://example.com/v1.2.3).":              "v1.2.3",
		"Fixed by #12 and released in 1.2.3.":                         "1.2.3",
		"The fix is available in version 1.2.3.":                      "1.2.3",
		"Fixed in 1.3 but not in 1.2.":                                "1.3",
		"Fixed in 1.3, broken since 1.1.":                             "1.3",
		":tada: This issue has been resolved in version 1.2.3 :tada:": "1.2.3",
		"Source: till\nSource-Version: 1:1.2-3\n\nWe believe that the bug you reported is fixed in the latest version of": "1:1.2-3",

		"Fixed in libvirt 1.2.8.":                     "",
		"Fixed in libvirt-1.2.8 and 1.3.1.":           "",
		"Fixed in version 1.2.8 of libvirt.":          "",
		"Fix is in TILL-12.1.patch":                   "",
		"Fixed in 14.04.":                             "",
		"Fixed in 1.5 days.":                          "",
		"Is this fixed in 1.2.3?":                     "",
		"This is not fixed in 1.2.3.":                 "",
		"This will be fixed in 1.2.3.":                "",
		"I think it was fixed in 1.2.3.":              "",
		"A similar bug was fixed in 1.2.3.":           "",
		"Bug 12 was fixed in 1.2.3.":                  "",
		"This is partially fixed in 1.2.3.":           "",
		"The option was released in 1.2.3.":           "",
		"This is available in 1.2.3.":                 "",
		"> Fixed in 1.2.3":                            "",
		"This bug was fixed in the package six - 1.2": "",
	} {
		r := &store.Report{Key: store.Key{ID: "4100"}, Project: "till", Resolution: "Fixed", Comments: []store.Comment{{Body: comment}}}
		got := outcome.Read(r)
		checkContract(t, r, got)
		if versions := strings.Join(got.FixedIn, " "); versions != want {
			t.Errorf("%q: fixed in %q, want %q", comment, versions, want)
		}
	}
}
