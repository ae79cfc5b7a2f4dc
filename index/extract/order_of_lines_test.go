package extract

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLinesOutOfOrderKeepTheUsersNumbers(t *testing.T) {
	t.Parallel()
	const want = "\n  TEMPLATE: KeyError: 'price'\n  FRAMES: cart.total < till.ring"
	for _, c := range []struct{ name, log, place string }{
		{"newest first, in a message", `Since the upgrade:
{code}
2025-02-03 10:15:02.314	KeyError: 'price'
2025-02-03 10:15:02.313	  File "cart.py", line 4, in total
2025-02-03 10:15:02.312	  File "till.py", line 9, in ring
2025-02-03 10:15:02.311	Traceback (most recent call last):
{code}
Any ideas?`, "line 3 of 3-6"},
		{"newest first, all at one time", `Feb 3, 2025 @ 10:15:02.310	KeyError: 'price'
Feb 3, 2025 @ 10:15:02.310	  File "cart.py", line 4, in total
Feb 3, 2025 @ 10:15:02.310	  File "till.py", line 9, in ring
Feb 3, 2025 @ 10:15:02.310	Traceback (most recent call last):`, "line 1 of 1-4"},
		{"newest first, with a record of many lines", `2025-02-03 10:15:03	idle
2025-02-03 10:15:02	Traceback (most recent call last):
  File "till.py", line 9, in ring
  File "cart.py", line 4, in total
KeyError: 'price'
2025-02-03 10:15:01	ringing`, "line 5 of 2-5"},
		{"oldest first, then an earlier line", `2025-02-03 10:15:02 Traceback (most recent call last):
2025-02-03 10:15:02   File "till.py", line 9, in ring
2025-02-03 10:15:02   File "cart.py", line 4, in total
2025-02-03 10:15:02 KeyError: 'price'
2025-02-03 09:00:00 started`, "line 4 of 1-4"},
		{"among another service's lines", `Feb 03 10:15:02 node4 shop[71]: Traceback (most recent call last):
Feb 03 10:15:02 node4 shop[71]:   File "till.py", line 9, in ring
Feb 03 10:15:02 node4 shop[71]:   File "cart.py", line 4, in total
Feb 03 10:15:02 node4 proxy[80]: Served: /cart
Feb 03 10:15:02 node4 shop[71]: KeyError: 'price'`, "line 5 of 1-5"},
		{"among another replica's trace", `web-1  | Traceback (most recent call last):
web-2  | Traceback (most recent call last):
web-1  |   File "till.py", line 9, in ring
web-2  |   File "till.py", line 9, in ring
web-1  |   File "cart.py", line 4, in total
web-2  |   File "cart.py", line 4, in total
web-1  | KeyError: 'price'
web-2  | KeyError: 'price'`, "line 7 of 1-7, count 2"},
		{"split, and cut off before its last record", `2025-02-03T10:15:02.1Z stderr F   File "till.py", line 9, in ring
2025-02-03T10:15:02.1Z stderr F   File "cart.py", line 4, in total
2025-02-03T10:15:02.1Z stderr P KeyErr
2025-02-03T10:15:02.1Z stderr P or: 'price'`, "line 3 of 1-4"},
	} {
		got := strings.Replace(expectation(extract(t, c.log)), ", count 1", "", 1)
		got = strings.Replace(got, "\n  CONTEXT: shop", "", 1)
		if diff := cmp.Diff("FAILURE: python, "+c.place+want, got); diff != "" {
			t.Errorf("%s: -want +got:\n%s", c.name, diff)
		}
	}
}
