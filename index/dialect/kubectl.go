package dialect

import (
	"regexp"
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

const podFailures = `CrashLoopBackOff|ImagePullBackOff|ErrImagePull|CreateContainerConfigError|CreateContainerError|Evicted`

// kubernetesLines are the rows of kubectl's tables that show a failure.
var kubernetesLines = []lineRule{
	newRule("Warning ", `^(?:\S+\s+){0,3}?Warning\s+(?P<context>[A-Z]\w+)\s+(?:(?:\d\w+|<\w+>)(?: \(x\d+ over \w+\))?\s+[\w./-]+(?:, \S+)?|\w+/\S+)\s+(?P<message>.+)`,
		ToolReport, "Warning  FailedMount  2m (x8 over 9m)  kubelet  MountVolume.SetUp failed"),
	newRule("/", `^(?P<context>[\w.-]+)\s+(?:[\w.-]+\s+)?\d+/\d+\s+(?P<kind>(?:Init:)?(?:`+podFailures+`|Error))\s+\d+`,
		Summary, "web-0   0/1   CrashLoopBackOff   12   40m").onlyIf(func(text string) bool { return lex.ContainsAny(text, "BackOff", "Err", "Evicted") }),
	newRule("eason:", `^[Rr]eason:\s+(?P<kind>`+podFailures+`)$`, Summary, "Reason: Evicted"),
	newRule("False ", `^(?P<context>[\w-]+)\s+\d\S+\s+(?:False\s+(?:True|False)\s+(?:True|False)|True\s+(?:True|False)\s+True)\s+\d\w+\s+(?P<message>\S.*)`,
		ToolReport, "ingress   4.16.2   True   False   True   3h   The ingress controller reports Degraded=True"),
	newRule("Ready ", `^(?:Ready\s+(?:False|Unknown))\s+\w{3}, .*? [+-]\d{4}\s+\w{3}, .*? [+-]\d{4}\s+(?P<context>\w+)\s+(?P<message>.+)`,
		ToolReport, "Ready  False  Mon, 02 Mar 2026 10:00:00 +0000  Mon, 02 Mar 2026 09:00:00 +0000  KubeletNotReady  PLEG is not healthy"),
}

func readKubernetesLine(w *Window, i int) int {
	// Tables pad their columns, so the rules need not be run on most lines.
	if l := &w.Lines[i]; !l.Trouble && ((!l.Contains("False ") && !l.Contains("Unknown ")) || !l.Contains("  ")) {
		return i
	}
	if container, killed := w.killedContainer(i); killed {
		return w.emit(&Finding{Kind: oomKilled, Context: container, Subject: container, Form: Crash}, i, i, i+1)
	}
	return w.applyRules(kubernetesLines, i)
}

const oomKilled = "OOMKilled"

var (
	killedState = regexp.MustCompile(`^"?(?:[Rr]eason"?:\s+"?OOMKilled"?|OOMKilled": true),?$`)
	killedRow   = regexp.MustCompile(`^(?:[\w.-]+\s+)??([\w./-]+)\s+(?:\d+/\d+\s+(?:Init:)?|[\w.-]+\s+)OOMKilled\s+\d`)
)

// killedContainer reports whether line i says that a container was killed for its memory, and names
// the container or its pod.
func (w *Window) killedContainer(i int) (name string, killed bool) {
	const maxDistance = 60
	if m := matchIf(w.text(i), oomKilled, killedRow); m != nil {
		return m[1], true
	}
	if matchIf(w.text(i), oomKilled, killedState) == nil {
		return "", false
	}
	// "describe" has the name as the heading above the state's heading.
	headings, indent := 0, w.Lines[i].Indent
	for j := i - 1; j >= max(i-maxDistance, 0) && w.Lines[i].Text[0] == 'R'; j-- {
		if l := &w.Lines[j]; l.Indent < indent {
			headings, indent = headings+1, l.Indent
			if heading, ok := strings.CutSuffix(l.Text, ":"); ok && headings == 2 {
				return heading, true
			}
		}
	}
	// YAML and JSON have it as a field beside the state: after "lastState", and before "state".
	for distance := 1; distance < maxDistance; distance++ {
		for _, j := range []int{i + distance, i - distance} {
			if name, ok := strings.CutPrefix(strings.ReplaceAll(lex.Head(w.text(j), 200), `"`, ""), "name: "); ok && w.Lines[j].Indent < w.Lines[i].Indent {
				return strings.TrimSuffix(name, ","), true
			}
		}
	}
	return "container", true
}
