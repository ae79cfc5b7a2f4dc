package rank

import (
	"reflect"
	"testing"
)

func TestProfileSurvivesEncoding(t *testing.T) {
	t.Parallel()
	want := &Profile{
		terms: []hash{3, 1 << 31}, uses: []Use{inTitle | 2, 1},
		failures: []shape{{signature: "0123456789abcdef", kind: 7, phrases: []hash{1, 2}, frames: []hash{}, incidental: true, generic: true}},
	}
	want.measure()
	data := want.Encode()
	if got, err := DecodeProfile(data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := DecodeProfile(data[:len(data)-1]); err == nil {
		t.Error("a profile that was cut short was accepted")
	}
}
