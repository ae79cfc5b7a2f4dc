package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/seenit-kb/seenit/index/answer"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

var (
	crashRounds = flag.Int("crash-rounds", 3, "how many times TestCrashesLoseNothing kills the program")
	crashSeed   = flag.Uint64("crash-seed", 1, "the seed of its reports and of when it kills")
)

// crashTrial does the same work in two data folders, and kills the program in one.
type crashTrial struct {
	t              *testing.T
	binary         string
	crashed, clean shell
	random         *rand.Rand
	// logs holds each report's body, by its id. noted counts those, from the first, that have been sent a note.
	logs  []string
	noted int
	// cutShort counts the kills that came before the work was done, by its kind.
	cutShort map[string]int
}

func newCrashTrial(t *testing.T) *crashTrial {
	c := &crashTrial{
		t: t, binary: filepath.Join(t.TempDir(), "seenit.exe"), crashed: newShell(t), clean: newShell(t),
		random: rand.New(rand.NewPCG(*crashSeed, 0)), cutShort: map[string]int{},
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-o", c.binary, ".")
	build.Env = append(build.Environ(), "CGO_ENABLED=0") // as it is released, even if the tests run with the race detector
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return c
}

func TestCrashesLoseNothing(t *testing.T) {
	t.Parallel()
	c := newCrashTrial(t)
	c.inBoth("import", c.newReports(300))
	c.inBoth("match", "--sight=false", "-")
	for round := 0; round < *crashRounds && !t.Failed(); round++ {
		switch round % 3 {
		case 0:
			c.killDuring("import", c.newReports(1200))
		case 1: // which first indexes that import
			c.killDuring("match", "--sight=false", "-")
		case 2:
			c.killDuringNotes()
		}
	}
	if diff := cmp.Diff(c.answers(c.clean), c.answers(c.crashed)); diff != "" {
		t.Errorf("the answers differ from a clean run's:\n%s", diff)
	}
	if diff := cmp.Diff(c.reports(c.clean), c.reports(c.crashed)); diff != "" {
		t.Errorf("the reports differ from a clean run's:\n%s", diff)
	}
	t.Logf("%d reports; kills that cut work short: %v", len(c.logs), c.cutShort)
}

func (c *crashTrial) newReports(count int) (path string) {
	word := func() string {
		letters := make([]byte, 7)
		for i := range letters {
			letters[i] = byte('g' + c.random.IntN(20))
		}
		return string(letters)
	}
	var lines bytes.Buffer
	for range count {
		id, log := len(c.logs), fmt.Sprintf("ERROR %s %s jammed in %s", word(), word(), word())
		c.logs = append(c.logs, log)
		fmt.Fprintf(&lines, `{"tracker": "shop", "id": "%d", "title": %q, "body": %q, "created": %q}`+"\n",
			id, word()+" breaks", log, time.Date(2020, 1, 1, id, 0, 0, 0, time.UTC).Format(time.RFC3339))
	}
	path = filepath.Join(c.t.TempDir(), "reports.jsonl")
	storetest.Must(c.t, os.WriteFile(path, lines.Bytes(), 0o600))
	return path
}

func (c *crashTrial) command(s shell, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.t.Context(), c.binary, append(args, "--data", s.dir)...)
	cmd.Stdin = strings.NewReader(tillLog)
	return cmd
}

func (c *crashTrial) finish(s shell, args ...string) {
	if output, err := c.command(s, args...).CombinedOutput(); err != nil {
		c.t.Fatalf("%v: %v: %s", args, err, output)
	}
}

func (c *crashTrial) inBoth(args ...string) {
	c.finish(c.clean, args...)
	c.finish(c.crashed, args...)
}

// killDuring kills a command at some share of the time that it takes in the clean folder, and then runs it again.
func (c *crashTrial) killDuring(args ...string) {
	start := time.Now()
	c.finish(c.clean, args...)
	delay := time.Duration(c.random.Float64() * float64(time.Since(start)))
	cmd := c.command(c.crashed, args...)
	storetest.Must(c.t, cmd.Start())
	time.Sleep(delay)
	_ = cmd.Process.Kill() // it may have finished
	err := cmd.Wait()
	c.wantNoFaults()
	if err != nil {
		c.cutShort[args[0]]++
		c.finish(c.crashed, args...)
	}
}

// wantNoFaults also shows that the index was kept, since check reports one that is discarded.
func (c *crashTrial) wantNoFaults() { c.crashed.run("", "check").want(c.t, 0, "No faults") }

// start starts a server in a process of its own.
func (c *crashTrial) start(s shell, flags ...string) (cmd *exec.Cmd, address string) {
	cmd = c.command(s, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	stdout, err := cmd.StdoutPipe()
	storetest.Must(c.t, errors.Join(err, cmd.Start()))
	c.t.Cleanup(func() { _ = cmd.Wait() }) // the test's end kills it
	line, err := bufio.NewReader(stdout).ReadString('\n')
	storetest.Must(c.t, err)
	return cmd, strings.TrimSpace(strings.TrimPrefix(line, "Seenit is listening on"))
}

// killDuringNotes kills a server while it is sent one note after another, and gives the clean folder those that it kept.
func (c *crashTrial) killDuringNotes() {
	const most = 100
	cmd, address := c.start(c.crashed)

	killAt, delay := 1+c.random.IntN(most/2), time.Duration(c.random.Int64N(int64(5*time.Millisecond)))
	acknowledged := 0
	for ; acknowledged < most; acknowledged++ {
		if acknowledged == killAt {
			time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		}
		id := c.noted + acknowledged
		if _, err := c.send(http.MethodPut, fmt.Sprintf("%s/api/v1/reports/shop/%d/note", address, id), noteFor(id)); err != nil {
			c.cutShort["note"]++
			break
		}
	}
	if acknowledged < killAt {
		c.t.Fatalf("the server went away after %d notes", acknowledged)
	}
	_ = cmd.Wait() // it was killed
	c.wantNoFaults()

	storetest.Must(c.t, c.withStore(c.crashed, func(crashed *store.Store) error {
		return c.withStore(c.clean, func(clean *store.Store) error { return c.copyNotes(crashed, clean, acknowledged) })
	}))
	c.noted += acknowledged + 1
}

func noteFor(id int) *store.Note { return &store.Note{Cause: fmt.Sprintf("Coin %d is stuck", id)} }

// copyNotes checks that every acknowledged note was stored. The one after them may have been stored too.
func (c *crashTrial) copyNotes(from, to *store.Store, acknowledged int) error {
	for id := c.noted; id <= c.noted+acknowledged; id++ {
		key := store.Key{Tracker: "shop", ID: fmt.Sprint(id)}
		history, err := from.History(c.t.Context(), key)
		switch {
		case err != nil:
			return err
		case len(history) == 1 && history[0].Note.Cause == noteFor(id).Cause:
			storetest.Teach(c.t, to, key, store.Annotation{Note: noteFor(id)})
		case len(history) > 0 || id < c.noted+acknowledged:
			return fmt.Errorf("%s has the history %+v, want its note", key, history)
		}
	}
	c.t.Logf("%d acknowledged notes are there", acknowledged)
	return nil
}

func (c *crashTrial) withStore(s shell, fn func(*store.Store) error) error {
	a := s.app("", c.t.Output(), c.t.Output())
	a.dataDir = s.dir
	return a.withStore(c.t.Context(), fn)
}

// send fails the test if the server refuses a request, and returns an error if there is no reply.
func (c *crashTrial) send(method, url string, body any) ([]byte, error) {
	content, err := json.Marshal(body)
	storetest.Must(c.t, err)
	return c.sendJSON(method, url, content)
}

func (c *crashTrial) sendJSON(method, url string, content []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, url, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		c.t.Errorf("%s: %s", response.Status, reply)
	}
	return reply, err
}

// reports returns every report, but for its history, which has its own ids and times.
func (c *crashTrial) reports(s shell) (reports []store.Report) {
	storetest.Must(c.t, c.withStore(s, func(s *store.Store) error {
		reports = storetest.All(c.t, s)
		return nil
	}))
	for i := range reports {
		reports[i].History = nil
	}
	return reports
}

// answers asks about 100 reports, by their logs and, so that signatures cannot answer, by a few of their words.
func (c *crashTrial) answers(s shell) []string {
	address, stop := s.serve()
	defer stop()
	return c.answersAt(address)
}

func (c *crashTrial) answersAt(address string) (answers []string) {
	for id := 0; id < len(c.logs); id += len(c.logs) / 100 {
		for field, text := range map[string]string{"text": c.logs[id], "title": c.logs[id][len("ERROR "):][:15]} {
			reply, err := c.send(http.MethodPost, address+"/api/v1/match?wait=true", map[string]string{field: text, "before": "2040-01-01T00:00:00Z"})
			var a answer.Answer
			storetest.Must(c.t, errors.Join(err, json.Unmarshal(reply, &a)))
			if a.Reports != len(c.logs) || len(a.Matches) == 0 || a.Matches[0].ID != fmt.Sprint(id) {
				c.t.Fatalf("report %d was not found by its %s: %s", id, field, reply)
			}
			for rank, m := range a.Matches {
				answers = append(answers, fmt.Sprintln(id, field, a.Verdict, rank, m.ID, m.Verdict, m.Confidence, m.Note != nil))
			}
		}
	}
	slices.Sort(answers)
	return answers
}
