package lex

import "testing"

func TestAWordSetHasItsWordsOnly(t *testing.T) {
	t.Parallel()
	const long = "a_word_of_more_than_thirty_two_bytes"
	set := NewWordSet("cart Till ✖ " + long)
	for word, want := range map[string]bool{"cart": true, "Till": true, "✖": true, long: true, "Cart": false, "card": false, "": false} {
		if set.Has(word) != want {
			t.Errorf("Has(%q) = %t", word, !want)
		}
	}
	if !set.HasFold("CART") || set.HasFold("CARD") {
		t.Error("HasFold does not ignore just the case")
	}
}

func TestAPrefixSetStartsTheTextsWithOneOfItsPrefixes(t *testing.T) {
	t.Parallel()
	set := NewPrefixSet("ok ", "on ", "✓")
	for text, want := range map[string]bool{"ok 1": true, "on time": true, "✓ adds": true, "ok": false, "not ok 1": false, "": false} {
		if set.Starts(text) != want {
			t.Errorf("Starts(%q) = %t", text, !want)
		}
	}
}
