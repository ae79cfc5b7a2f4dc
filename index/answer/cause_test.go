package answer_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/index/terms"
)

func TestALineIsShownOnlyIfItTellsCausesApart(t *testing.T) {
	t.Parallel()
	const (
		stamp = "2025-03-01 10:00:00.123 77 "
		skew  = "clock skew detected between tills"
		slow  = stamp + `WARNING till.sync order "alpha" of user "beta" from "gamma" was slow on 3 Jan 2025 [req-9f2c41d7-be03-a6c5-518e-7d90f4b2a3c6]`
		other = `2024-07-09 08:00:00.001 12 WARNING till.sync order "delta" of user "omega" was slow on 9 Jul 2024`
		full  = "\n" + stamp + "ERROR till.disk no space left for receipts"
	)
	for _, c := range []struct {
		name, log, other, paste, want string
		inPaste                       bool
	}{
		{"a warning of its own", slow + "\n" + stamp + "WARNING till.sync " + skew, other + full, "", skew, false},
		{"one that the paste has", stamp + "ERROR till.sync replaying archived basket journal from cold storage\n" + stamp + "WARNING till.sync " + skew, other + full, skew, skew, true},
		{"other dates, ids and names", slow, other + full, slow, "", false},
		{"a person's sentence", slow + "\nI believe somebody should rewrite our clocks", other + full, "", "", false},
		{"a trace's source line", stamp + "ERROR till.sync     return compare_clocks(first_register, second_register)", other + full, "", "", false},
		{"a dump", stamp + "DEBUG till.http request headers {accept: json, language: french}", other + full, "", "", false},
		{"the other quotes less of its log", stamp + "WARNING till.sync " + skew, "No log here.", skew, "", false},
	} {
		var splitter terms.Splitter
		logOf := func(text string) answer.CauseLog {
			has := splitter.Count(text)
			return answer.CauseLog{Text: text, Has: func(term string) bool { return has[term] > 0 }, InPaste: slices.Collect(maps.Keys(splitter.Count(c.paste)))}
		}
		causes := make([]answer.Cause, 2)
		answer.TellApart(&splitter, causes, []answer.CauseLog{logOf(c.log), logOf(c.other)})
		if got := causes[0]; got.Line != c.want || got.InPaste != c.inPaste {
			t.Errorf("%s: got %q, in the paste: %v", c.name, got.Line, got.InPaste)
		}
	}
}
