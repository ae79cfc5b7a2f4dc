package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

var kubectl = dialect{
	name:  "kubernetes",
	read:  readKubernetesLine,
	rules: kubernetesLines,
	hints: logtext.Hints{
		Trouble: []string{"backoff", "oomkill", "evicted"},
	},
}

const podFailures = `CrashLoopBackOff|ImagePullBackOff|ErrImagePull|OOMKilled|CreateContainerConfigError|CreateContainerError|Evicted`

// kubernetesLines are the rows of kubectl's tables that show a failure.
var kubernetesLines = []lineRule{
	newRule("Warning ", `^(?:\S+\s+){0,3}?Warning\s+(?P<context>[A-Z]\w+)\s+(?:(?:\d\w+|<\w+>)(?: \(x\d+ over \w+\))?\s+[\w./-]+(?:, \S+)?|\w+/\S+)\s+(?P<message>.+)`,
		ToolReport, "Warning  FailedMount  2m (x8 over 9m)  kubelet  MountVolume.SetUp failed"),
	newRule("/", `^(?P<context>[\w.-]+)\s+(?:[\w.-]+\s+)?\d+/\d+\s+(?P<kind>(?:Init:)?(?:`+podFailures+`|Error))\s+\d+`,
		Summary, "web-0   0/1   CrashLoopBackOff   12   40m"),
	newRule("eason:", `^[Rr]eason:\s+(?P<kind>`+podFailures+`)$`, Summary, "Reason: OOMKilled"),
	newRule("False ", `^(?P<context>[\w-]+)\s+\d\S+\s+(?:False\s+(?:True|False)\s+(?:True|False)|True\s+(?:True|False)\s+True)\s+\d\w+\s+(?P<message>\S.*)`,
		ToolReport, "ingress   4.16.2   True   False   True   3h   The ingress controller reports Degraded=True"),
	newRule("Ready ", `^(?:Ready\s+(?:False|Unknown))\s+\w{3}, .*? [+-]\d{4}\s+\w{3}, .*? [+-]\d{4}\s+(?P<context>\w+)\s+(?P<message>.+)`,
		ToolReport, "Ready  False  Mon, 02 Mar 2026 10:00:00 +0000  Mon, 02 Mar 2026 09:00:00 +0000  KubeletNotReady  PLEG is not healthy"),
}

func readKubernetesLine(w *Window, i int) int {
	// Tables pad their columns, so the rules need not be run on most lines.
	if l := &w.Lines[i]; !l.Trouble && (!strings.Contains(l.Text, "  ") || !lex.ContainsAny(l.Text, "False ", "Unknown ")) {
		return i
	}
	return w.applyRules(kubernetesLines, i)
}
