package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index/engine/searchtest"
	"github.com/seenit-kb/seenit/store/storetest"
)

var replicaImports = flag.Int("replica-imports", 12, "how many files of 100 reports TestKilledReplicaLosesNothing sends")

// traffic sends imports and pastes, and records which were acknowledged.
type traffic struct {
	*crashTrial
	// files waits to be imported. One that got no answer goes to unanswered.
	files, unanswered chan []byte
	imported          atomic.Int64
	mu                sync.Mutex
	pastes            []string
}

// importAll calls done after each import. It ends with the files, or with the server.
func (tr *traffic) importAll(address string, done func(imported int64)) {
	for file := range tr.files {
		reply, err := tr.sendJSON(http.MethodPost, address+"/api/v1/imports?wait=true", file)
		if err != nil {
			tr.unanswered <- file
			return
		}
		if !strings.Contains(string(reply), `"state":"done"`) {
			tr.t.Errorf("an import ended as %s", reply)
		}
		done(tr.imported.Add(1))
	}
}

// pasteAll matches and saves logs for as long as there are files, and the server answers.
func (tr *traffic) pasteAll(address string) {
	for i := 0; len(tr.files) > 0; i++ {
		log := fmt.Appendf(nil, `{"text": %q}`, tr.logs[i%len(tr.logs)])
		_, matching := tr.sendJSON(http.MethodPost, address+"/api/v1/match", log)
		reply, saving := tr.sendJSON(http.MethodPost, address+"/api/v1/pastes", log)
		var saved struct{ ID string }
		if errors.Join(matching, saving) != nil || json.Unmarshal(reply, &saved) != nil {
			return
		}
		tr.mu.Lock()
		tr.pastes = append(tr.pastes, saved.ID)
		tr.mu.Unlock()
	}
}

func TestKilledReplicaLosesNothing(t *testing.T) {
	t.Parallel()
	cluster, database := searchtest.Required(t), storetest.PostgresURL(t, t.TempDir())
	shared := []string{"--database", database, "--search", cluster.URL, "--search-prefix", cluster.Prefix}
	serving := append([]string{"--rate-limit", "0"}, shared...)
	tr := &traffic{crashTrial: newCrashTrial(t), files: make(chan []byte, *replicaImports), unanswered: make(chan []byte, 2)}
	for range *replicaImports {
		file, err := os.ReadFile(tr.newReports(100))
		storetest.Must(t, err)
		tr.files <- file
	}
	close(tr.files)

	// The one that is killed does the indexing, since it is alone until it has indexed a file.
	leader, doomed := tr.start(tr.crashed, serving...)
	_, err := tr.sendJSON(http.MethodPost, doomed+"/api/v1/imports?wait=true", <-tr.files)
	storetest.Must(t, err)
	_, survivor := tr.start(tr.clean, serving...)
	killMidway := func(imported int64) {
		if imported == int64(*replicaImports/2) {
			time.AfterFunc(time.Duration(tr.random.Int64N(int64(100*time.Millisecond))), func() { _ = leader.Process.Kill() })
		}
	}
	var clients sync.WaitGroup
	for _, address := range []string{doomed, survivor} {
		clients.Go(func() { tr.importAll(address, killMidway) })
		clients.Go(func() { tr.pasteAll(address) })
	}
	clients.Wait()
	if leader.Wait() == nil {
		t.Fatal("the replica was not killed")
	}

	t.Logf("%d imports and %d saved pastes were acknowledged, and %d cut off", tr.imported.Load()+1, len(tr.pastes), len(tr.unanswered))
	for close(tr.unanswered); len(tr.unanswered) > 0; { // only these are sent again
		_, err := tr.sendJSON(http.MethodPost, survivor+"/api/v1/imports?wait=true", <-tr.unanswered)
		storetest.Must(t, err)
	}
	_, restarted := tr.start(newShell(t), serving...)
	for _, id := range tr.pastes {
		_, err := tr.sendJSON(http.MethodGet, restarted+"/api/v1/pastes/"+id, nil)
		storetest.Must(t, err)
	}
	if diff := cmp.Diff(tr.answersAt(survivor), tr.answersAt(restarted)); diff != "" {
		t.Errorf("the replicas answer differently:\n%s", diff)
	}
	newShell(t).run("", append([]string{"check"}, shared...)...).want(t, 0, "No faults")
}
