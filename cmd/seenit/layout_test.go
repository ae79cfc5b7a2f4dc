package main

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/store/storetest"
)

// layout is the table in docs/architecture.md: which of our packages each may
// import. The first row that fits a package applies.
var layout = []struct{ pkg, imports string }{
	{"store/storetest", "store"},
	{"store/*", ""},
	{"store", "store/plaintext store/redact"},
	{"seeds/remote/remotetest", "store seeds/remote"},
	{"seeds/*", "store store/* seeds/record seeds/remote seeds/jsonstream seeds/dates seeds/markup seeds/xmlstream"},
	{"seeds", "store store/* seeds/*"},
	{"index/signature", ""},
	{"index/terms", ""},
	{"index/testrun", "index/signature"},
	{"index/rules", "store index/signature"},
	{"index/rank", "index/signature index/terms"},
	{"index/replay", "store index index/*"},
	{"index/engine/searchtest", "index/engine/opensearch"},
	{"index/engine/*", "store index/engine"},
	{"index/*", "store"},
	{"index", "store store/redact index/* index/engine/*"},
	{"views/words", ""},
	{"views/digest", "store index index/rank views/words"},
	{"views", "store store/plaintext index index/rank index/signature views/*"},
	{"web", "store store/* seeds seeds/record seeds/remote seeds/starter index index/testrun views views/* web/reply"},
	{"web/reply", "store seeds seeds/remote index index/rank views/digest"},
	{"web/local", "index web"},
	{"cmd/seenit", "* */*"},
}

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	const module = "github.com/seenit-kb/seenit/"
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	storetest.Must(t, err)
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], module)
		row := slices.IndexFunc(layout, func(row struct{ pkg, imports string }) bool { return fits(row.pkg, pkg) })
		if row < 0 {
			t.Errorf("%s has no place in the layout", pkg)
			continue
		}
		for _, imported := range fields[1:] {
			if name, ours := strings.CutPrefix(imported, module); ours && !fits(layout[row].imports, name) {
				t.Errorf("%s must not import %s", pkg, name)
			}
		}
	}
}

func fits(patterns, pkg string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matched, _ := path.Match(pattern, pkg)
		return matched
	})
}
