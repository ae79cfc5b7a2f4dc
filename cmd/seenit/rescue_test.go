//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestBackupAndExportFromAReadOnlyFolder(t *testing.T) {
	t.Parallel()
	live, dir, out := t.TempDir(), t.TempDir(), t.TempDir()
	storetest.Put(t, storetest.OpenSQLite(t, live), store.Report{Title: "Only in the log"})
	for _, name := range []string{"seenit.db", "seenit.db-wal"} {
		content, err := os.ReadFile(filepath.Join(live, name))
		storetest.Must(t, errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o400), os.Chmod(filepath.Join(dir, name), 0o444)))
	}
	binary := newCrashTrial(t).binary
	for path, mode := range map[string]os.FileMode{filepath.Dir(dir): 0o755, filepath.Dir(binary): 0o755, binary: 0o755, dir: 0o555, out: 0o777} {
		storetest.Must(t, os.Chmod(path, mode))
	}
	t.Cleanup(func() { storetest.Must(t, os.Chmod(dir, 0o700)) })

	backup := filepath.Join(out, "backup")
	for want, args := range map[string][]string{"Only in the log": {"export"}, "Backed up 1 report": {"backup", backup}} {
		cmd := exec.CommandContext(t.Context(), binary, append(args, "--data", dir)...)
		if os.Getuid() == 0 { // who may write anywhere
			const nobody = 65534
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%s gave %s, %v", args[0], output, err)
		}
	}
	newShell(t).run("", "restore", backup).want(t, 0, "Restored 1 report")
}
