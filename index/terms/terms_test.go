package terms

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestCount(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"the nodes are not scaling":             "node not scale",
		"getHTTPClient max_retries":             "client get gethttpclient http max max_retries retri",
		"NPE in Cart#add":                       "add cart cart.add except null nullpointerexception pointer",
		"at shop.Cart.add(Cart.java:41)":        "add cart cart.add java shop",
		"HTTP 503 after 1500 ms, id 0a1b2c3d4e": "503 after http id ms",
		"连接失败":                                  "失败 接失 连接",
	} {
		got := slices.Sorted(maps.Keys(new(Splitter).Count(text)))
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}
