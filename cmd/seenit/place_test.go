package main

import (
	"testing"

	"github.com/seenit-kb/seenit/index/engine/searchtest"
)

func TestCommandsNoticeWrongSearchSettings(t *testing.T) {
	t.Parallel()
	s, cluster := newShell(t), searchtest.Required(t)
	under := func(prefix string, command ...string) []string {
		return append(command, "--search", cluster.URL, "--search-prefix", prefix)
	}
	right, wrong := cluster.Prefix, cluster.Prefix+"-typo"
	s.run(tillReport, "import", "-").want(t, 0, "1 added")
	s.run("", under(right, "reindex")...).want(t, 0, "rebuilt")
	for _, command := range []string{"check", "reindex", "match"} {
		s.run(tillLog, under(wrong, command)...).want(t, 1, "--search-prefix "+right+",")
		s.run(tillLog, command).want(t, 1, "--search-prefix "+right+",")
	}
	s.run("", under(right, "check")...).want(t, 0, "No faults. The index holds 1 report.")

	s.run("", "reindex", "--move").want(t, 0, "rebuilt")
	s.run("", "check").want(t, 0, "No faults. The index holds 1 report.")
	s.run("", under(right, "check")...).want(t, 1, "leave out --search")
}
