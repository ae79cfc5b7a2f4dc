package rank

import "testing"

func TestFailureWithoutAMessageIsKnownByItsCaller(t *testing.T) {
	t.Parallel()
	const helper, caller, wrapper, otherCaller, loop = 1, 2, 3, 4, 5
	f := queryFailure{shape: shape{signature: "own", kind: 9, frames: []hash{helper, caller, loop}}}
	for _, c := range []struct {
		name   string
		frames []hash
		want   bool
	}{
		{"a call put in between", []hash{helper, wrapper, caller, loop}, true},
		{"another caller", []hash{helper, otherCaller, loop}, false},
		{"no caller", []hash{helper}, false},
	} {
		if got := f.isSame(&shape{kind: 9, frames: c.frames}, 0.8); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
