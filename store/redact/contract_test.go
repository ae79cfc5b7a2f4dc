package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// checkContract checks what Text promises for any input, and returns its result.
func checkContract(t *testing.T, input string) string {
	t.Helper()
	got := Text(input)
	if again := Text(got); again != got {
		t.Fatalf("Text(%q) is not idempotent:\n once %q\ntwice %q", input, got, again)
	}
	if strings.Count(got, "\n") != strings.Count(input, "\n") {
		t.Fatalf("Text(%q) = %q, which has another number of lines", input, got)
	}
	rest := input
	for kept := range strings.SplitSeq(got, Mark) {
		var found bool
		_, rest, found = strings.Cut(rest, kept)
		if !found {
			t.Fatalf("Text(%q) = %q, which alters what it keeps", input, got)
		}
	}
	return got
}

func allCases(tb testing.TB) []string {
	tb.Helper()
	cases := readCases(tb, "harmless.txt")
	for _, marked := range readCases(tb, "secrets.txt") {
		cases = append(cases, unmarked(marked))
	}
	return append(cases, Mark, "-----BEGIN PRIVATE"+" KEY-----\n"+strings.Repeat("Fake", 16)+"\n-----END")
}

// Pieces of the cases, spliced together, make text in which the rules overlap.
func TestContractHoldsOnSplicedText(t *testing.T) {
	const planted = "planted0secret"
	cases := allCases(t)
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() string {
		var text strings.Builder
		for range random.IntN(8) {
			c := cases[random.IntN(len(cases))]
			start := random.IntN(len(c))
			text.WriteString(c[start : start+1+random.IntN(len(c)-start)])
		}
		return text.String()
	}
	for range 5000 {
		input := noise() + "\nuser=bob password=" + planted + "\n" + noise()
		got := checkContract(t, input)
		if strings.Contains(got, planted) || !strings.Contains(got, "\nuser=bob password=") {
			t.Fatalf("Text(%q) = %q, want the planted secret gone and its name kept", input, got)
		}
	}
}

// Text that earlier rules redacted has marks in other places than these rules would put them.
func TestPartlyHiddenTextLosesOnlyItsOtherSecrets(t *testing.T) {
	t.Parallel()
	for _, marked := range readCases(t, "secrets.txt") {
		want := markedSecret.ReplaceAllString(marked, Mark)
		for _, at := range markedSecret.FindAllStringIndex(marked, -1) {
			input := unmarked(marked[:at[0]]) + Mark + unmarked(marked[at[1]:])
			// A password in a caller's frame is recognised only because it repeats the one in the call.
			if got := checkContract(t, input); got != want && !strings.Contains(input, ".php(") {
				t.Errorf("Text(%q)\n got %q\nwant %q", input, got, want)
			}
		}
	}
}

func FuzzText(f *testing.F) {
	for _, c := range allCases(f) {
		f.Add(c)
	}
	f.Fuzz(func(t *testing.T, input string) { checkContract(t, input) })
}
