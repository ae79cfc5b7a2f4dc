package analysis

import (
	"slices"
	"testing"

	"github.com/seenit-kb/seenit/store"
)

func TestWhatBotsPostIsNoFailure(t *testing.T) {
	t.Parallel()
	const (
		id      = "a1b2c3d4e5a1b2c3d4e5a1b2c3d4e5a1b2c3d4e5"
		commit  = "commit " + id + "\nAuthor: Maintainer\nDate:   Mon Mar 4 10:00:00 2024 +0100\n\n"
		merged  = "Reviewed:  https://review.example.com/12\nCommitted: https://git.example.com/till/commit/?id=" + id + "\nBranch: master\n\n"
		trailer = "\n    Change-Id: I" + id + "\n"
		words   = "KeyError: 'price' in the logs because of\n"
		trace   = "    Traceback (most recent call last):\n      File \"till.py\", line 3, in add\n        total()\n    ValueError: no total\n"
		logged  = "2024-03-04 10:00:00 ERROR till: cannot open the drawer\n"
	)
	for name, c := range map[string]struct {
		comment string
		lines   []int
	}{
		"a person's error line":      {words, []int{1}},
		"Gerrit":                     {merged + commit + "    " + words + "    ERROR state follows.\n" + trailer, nil},
		"Gerrit, cut short":          {merged + commit + words, nil},
		"Gerrit, on one line":        {"Reviewed: https://review.example.com/12 Committed: https://git.example.com/commit/" + id + " Fix fatal error: cannot open it. Change-Id: I" + id, nil},
		"a trace in the fix":         {merged + commit + trace + trailer, []int{12}},
		"a trace in another's fix":   {merged + commit + "    Closes-Bug: #4100\n" + trailer + "\n" + commit + trace + trailer, nil},
		"a log after Gerrit's words": {merged + commit + "    " + words + trailer + "\nerror: cannot open the drawer\n", []int{13}},
		"git log":                    {"$ git log -1\n" + commit + "    " + words + "    ERROR state follows.\n\n" + logged, []int{9}},
		"a package's change log":     {"This bug was fixed in the package till - 1.2-1\n\n" + words + trace, nil},
		"Debian's change log":        {"Source: till\nSource-Version: 1.2-1\n\nWe believe that the bug you reported is fixed in the latest version of\n" + words, nil},
		"Hudson":                     {"FAILURE: Integrated in till-trunk #9 (See [https://ci.example.com/9/])\n" + words, nil},
		"not Hudson":                 {"Integrated in our shop, it says\n" + words, []int{2}},
		"a patch's test results":     {"{color:red}-1 overall{color}.  Here are the results of testing the latest attachment\n" + trace, nil},
		"a log after test results":   {"-1 overall.  Here are the results of testing\n" + words + "This message is automatically generated.\n" + logged, []int{4}},
		"a person's vote":            {"-1 overall, since I get\n" + words, []int{2}},
		"gopherbot":                  {"Change https://go.dev/cl/12 mentions this issue: `till: fix fatal error: cannot open the drawer`", nil},
		"GitLab":                     {"[Maintainer|https://git.example.com/m] mentioned this issue in [a commit of till|https://git.example.com/c]:\n" + words, nil},
		"a relayed review":           {"Github user maintainer commented on the pull request:\n\n" + words + logged, []int{4}},
		"a flake tracker's log":      {"Found new dashboard test flakes for:\n\n" + trace, []int{6}},
	} {
		r := &store.Report{Key: store.Key{ID: "4100"}, Comments: []store.Comment{{Body: merged + commit}, {Body: c.comment}}}
		reading, err := ExtractReport(t.Context(), nil, r)
		if err != nil {
			t.Fatal(err)
		}
		var lines []int
		for _, f := range reading.Failures {
			lines = append(lines, f.Line)
			if f.Part != 2 {
				t.Errorf("%s: a failure of comment 2 is in part %d", name, f.Part)
			}
		}
		if !slices.Equal(lines, c.lines) {
			t.Errorf("%s: failures on lines %v, want %v", name, lines, c.lines)
		}
	}
}
