package testrun

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index/extract"
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestSplitGivesALogForEachFailure(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]Log{
		"retries.xml": {
			{"shop.Till", "anotherParameter", "slow"},
			{"shop.Till", "opens", "shop.JamError: drawer jammed"},
			{"till", "prints", "OSError: \x1b[31mno paper\n\ntray 2"},
			{"scales", "", "could not start"},
		},
		"pytest-listing.xml": {{"tests.test_till", "test_prints", "def test_prints():\n>       check(raises=ValueError)\nE   shop.Jammed: no paper"}},
		"testng.xml":         {{"shop.TillTest", "prints", "shop.JamException: no paper\nat shop.Till.print(Till.java:9)"}},
		"xunit.xml": {
			{"Shop.TillTests", "", "System.IO.IOException: still open"},
			{"Shop.dll", "Shop.TillTests.Prints", "Shop.JamException : no paper\n   at Shop.Till.Print()"},
		},
		"nunit.xml":   {{"Shop.TillTests", "Prints", "Expected: 4"}, {"Scales.dll", "", "Could not load Scales.dll"}},
		"results.trx": {{"", "Prints (2)", "no paper\n   at Shop.Till.Print()"}, {"unnamed suite", "", "Test host process crashed"}},
		"several.xml": {
			{"tests.test_till", "test_shuts", "___ test_shuts ___\nE   OSError: jammed\ntests/test_till.py:4: OSError"},
			{"tests.test_till", "test_shuts", "___ test_shuts ___\nE   KeyError: 'float'\ntests/conftest.py:9: KeyError"},
			{"scales", "weighs", "Error: too light"},
			{"scales", "weighs", "TypeError: tare is not a function"},
			{"shop.Printer", "prints", "shop.Busy: busy"},
			{"shop.Printer", "prints", "shop.Fire: on fire"},
			{"shop.Printer", "prints", "shop.Smoke"},
		},
		"unshown.xml": {
			{"shop/till_test", "shop/till_test", "exited with error code 1\n\npanic: drawer jammed"},
			{"Scales Suite", "", "Suite Timeout Elapsed"},
			{"cart", "adds", "(no output)"},
			{"stock", "counts", "Error: no shelf"},
			{"stock", "", "The suite counts 2 failures, and shows only 1."},
			{"counted twice", "pays", "Error: no card"},
			{"all", "", "The suite counts 9 failures, and shows only 6."},
		},
		"repeats.jsonl": {
			{"shop/count", "TestOpen", "jammed\n"},
			{"shop/count", "TestOpen", "no paper\n"},
			{"shop/hang", "TestWait", "early\n"},
			{"shop/hang", "", "panic: test timed out after 2s\n"},
			{"shop/killed", "", "halfway\n"},
			{"shop/main", "TestShut", "stuck\n"},
			{"shop/main", "", "ERROR cannot drop the database: still in use\n"},
			{"shop/sub", "TestAll", "(no output)"},
			{"shop/sub", "TestAll/one", "too light\n"},
			{"", "", "go test -json -count=3 ./...\n"},
		},
		"pytest.xml": {
			{"tests.test_till", "test_change[0.5]", "___ test_change[0.5] ___\ndef test_change():\n>       assert change(7) == 4\nE       assert 3 == 4\n\ntests/test_till.py:9: AssertionError"},
			{"tests.test_till.TestDrawer", "test_opens", "___ TestDrawer.test_opens ___\ntests/test_till.py:20: in test_opens\n    drawer.open()\nE   OSError: jammed"},
		},
		"endings.jsonl": {
			{"shop/again", "TestSlow", "(no output)"},
			{"shop/cart", "", "cart.go:3:1: undefined: total\n"},
			{"shop/hang", "TestFirst", "(no output)"},
			{"shop/hang", "", "panic: test timed out after 1s\n"},
			{"shop/killed", "", "(no output)"},
			{"shop/main", "", "no database\n"},
			{"shop/till", "TestOpen/twice", "    till_test.go:9: drawer jammed\n"},
			{"", "", "make: *** [test] Error 1\n"},
		},
	} {
		got, err := Split(t.Context(), fixture(t, name))
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestSplitFindsEventsBehindTimestamps(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for line := range strings.Lines(fixture(t, "repeats.jsonl")) {
		text.WriteString("2026-05-04T10:00:00.1234567Z " + line)
	}
	got, err := Split(t.Context(), text.String())
	if want := (Log{"shop/count", "TestOpen", "jammed\n"}); err != nil || len(got) != 10 || got[0] != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestEachFailedTestStatesOneFailure(t *testing.T) {
	t.Parallel()
	logs, err := Split(t.Context(), fixture(t, "unstated.xml"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	signatures := map[string]bool{}
	for _, log := range append(logs, Log{Text: "all is well"}) {
		reading, err := extract.Read(t.Context(), log.Stated(t.Context()))
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range reading.Failures {
			got, signatures[f.Signature] = append(got, f.Summary()), true
		}
	}
	want := []string{"Timed out after 120.001s.", "Timed out after 120.004s.", "Test failed: testWeighs", "OSError: no paper"}
	if diff := cmp.Diff(want, got); diff != "" || len(signatures) != len(want) {
		t.Errorf("%d signatures\n%s", len(signatures), diff)
	}
}

func TestASpecHasOneSignatureInXMLAndInTheConsole(t *testing.T) {
	t.Parallel()
	logs, err := Split(t.Context(), fixture(t, "ginkgo.xml"))
	if err != nil || len(logs) != 2 {
		t.Fatalf("got %q, %v", logs, err)
	}
	signatures := map[string]bool{}
	for _, log := range append(logs, Log{Text: fixture(t, "ginkgo.txt")}) {
		reading, err := extract.Read(t.Context(), log.Text)
		if err != nil || len(reading.Failures) != 1 || reading.Failures[0].Message != "the paper tray is empty" {
			t.Fatalf("%q: got %+v, %v", log.Text, reading.Failures, err)
		}
		signatures[reading.Failures[0].Signature] = true
	}
	if len(signatures) != 1 {
		t.Errorf("got %d signatures", len(signatures))
	}
}

func TestSplitLeavesOtherTextsWhole(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "ERROR in <testsuite>", "<html>", `{"action": "login"}`, "# a heading\ntext", `{"Action": "start"}`,
		`ERROR cannot parse {"Action":"run","Package":"shop"}`} {
		if got, err := Split(t.Context(), text); err != nil || len(got) != 1 || got[0] != (Log{Text: text}) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestSplitReportsDamage(t *testing.T) {
	t.Parallel()
	start, _, _ := strings.Cut(fixture(t, "retries.xml"), "tray 2")
	if got, err := Split(t.Context(), start); err == nil || len(got) != 2 {
		t.Errorf("cut short: got %q, %v", got, err)
	}
	start, _, _ = strings.Cut(fixture(t, "nunit.xml"), "no scales")
	if got, err := Split(t.Context(), start); err == nil || len(got) != 1 {
		t.Errorf("NUnit's cut short: got %q, %v", got, err)
	}
	if _, err := Split(t.Context(), `{"Action":"pass","Package":"shop"}`+"\n"+`{"Action":"sta`); err == nil {
		t.Error("half an event was accepted")
	}
	if _, err := Split(t.Context(), strings.Repeat("<testsuite>", 200)+strings.Repeat("</testsuite>", 200)); err == nil {
		t.Error("deep nesting was accepted")
	}
}
