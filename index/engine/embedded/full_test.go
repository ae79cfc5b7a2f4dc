//go:build unix

package embedded

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"github.com/seenit-kb/seenit/index/engine"
	"github.com/seenit-kb/seenit/store"
)

func TestIndexRecoversOnceThereIsRoom(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	// The limit on file size binds a whole process, so the test runs in one of its own.
	const variable = "SEENIT_TEST_INDEX"
	dir := os.Getenv(variable)
	if dir == "" {
		dir = t.TempDir()
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+dir)
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		e, err := Open(dir, 1)
		must(err)
		defer e.Close()
		builds, err := e.Builds(t.Context())
		must(err)
		checkpoint := builds.Live.Checkpoint
		if nums, err := e.Verify(t.Context()); err != nil || len(nums) != 1 || checkpoint != "1/again" {
			t.Errorf("the index holds %v at %q, with %v", nums, checkpoint, err)
		}
		return
	}

	documents := []engine.Document{{Num: 1, Tracker: "shop"}}
	for i := range 10_000 {
		documents[0].Terms = append(documents[0].Terms, engine.Posting{Term: strconv.Itoa(i), Emphasis: 1})
	}
	var roomy syscall.Rlimit
	must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &roomy))
	e, err := Open(dir, 1)
	must(err)
	begin := func() error { return e.Begin(t.Context()) }
	apply := func() error {
		builds, err := e.Builds(t.Context())
		must(err)
		applying := e.Apply(t.Context(), builds.Live, &engine.Batch{Documents: documents, Checkpoint: "1/again"})
		_, searching := e.Find(t.Context(), engine.Query{Limit: 1})
		must(searching)
		return applying
	}
	for _, write := range []func() error{begin, apply} {
		must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1024, Max: roomy.Max}))
		if err := write(); !errors.Is(err, store.ErrFull) {
			t.Errorf("got %v, want ErrFull", err)
		}
		must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &roomy))
		must(write())
	}
	must(e.Close())
}
