package main

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/seenit-kb/seenit/seeds/remote/remotetest"
)

func TestSourceAndSync(t *testing.T) {
	t.Parallel()
	s, project := newShell(t), remotetest.NewProject(t, remotetest.Issue{ID: 7, Title: "Till jams", Body: tillLog})
	check := func(stdin, line string, status int, phrase string) {
		t.Helper()
		got := s.run(stdin, strings.Fields(line)...)
		got.want(t, status, phrase)
		if strings.Contains(got.stdout+got.stderr, remotetest.Secret) {
			t.Errorf("%s printed the token: %+v", line, got)
		}
	}
	add := "source add till gitlab " + project.URL + " shop/till"
	check("", "sync", 1, "no source")
	check("", add, 1, "401")
	check(remotetest.Secret+"\n", add+" --token-stdin", 0, "Added till")
	check("", "source test till", 0, "works")
	check("", "sync", 0, "till: 1 bug pulled")
	check("", "sync other", 1, "not found")
	check(tillLog, "match", 0, "Known issue")
	check("", "export", 0, "Till jams")
	check("", "source set till --answer preview", 0, "")
	check("", "source set till --minutes 5", 0, "")
	check("", "source list", 0, "preview")
	check("two words\n", "source webhook till --secret-stdin", 1, "invalid secret")

	project.Refuse("GET issues", http.StatusForbidden, "")
	check("", "sync till", 1, "403")
	check("", "source list", 0, "lacks a permission")
	check("", "source remove till", 0, "")
	check("", "source test till", 1, "not found")
}

func TestSyncSaysWhatItCouldNotReadOrBelieve(t *testing.T) {
	t.Parallel()
	s, project := newShell(t), remotetest.NewProject(t)
	for id := 1; id <= 4; id++ {
		project.Put(remotetest.Issue{ID: id, Title: "Jam", Notes: []string{"Again"}, Updated: time.Now().Add(time.Duration(id-9) * time.Hour)})
	}
	check := func(line string, status int, phrase string) {
		t.Helper()
		s.run(remotetest.Secret+"\n", strings.Fields(line)...).want(t, status, phrase)
	}
	check("source add till gitlab "+project.URL+" shop/till --tracker till --token-stdin", 0, "Added till")
	project.Refuse("GET issues/2/notes", http.StatusForbidden, "")
	check("sync", 1, "till: bug 2: ")
	check("source list", 0, "1 bug could not be read")
	project.Refuse("GET issues/2/notes", 0, "")
	check("sync", 0, "")

	for _, id := range []string{"2", "3", "4"} {
		project.Refuse("GET issues/"+id, http.StatusNotFound, "")
		project.Refuse("GET issues/"+id+"/notes", http.StatusNotFound, "")
	}
	check("sync --reread", 1, "seenit source confirm till 3")
	check("source list", 0, "no longer shows 3 bugs, out of 4")
	check("source confirm till all", 1, "invalid count")
	check("source confirm till 2", 1, "is 3, not 2")
	check("source confirm till 3", 0, "Withdrew 3 bugs")
	check("sync", 0, "")
	check("source list", 0, "within the last day: 1 of 1")
}
