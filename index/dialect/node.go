package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

const dialectNode = "node"

var (
	nodeNamedFrame = regexp.MustCompile(`^(?:async |new )?([^\s(]+)(?: \[as [^\]]+\])? \(((?:[^()]|\(x86\))+:\d+:\d+|native|<anonymous>|index \d+)\)`)
	nodeBareFrame  = regexp.MustCompile(`^(?:async )?((?:(?:/|[A-Z]:\\)[^:()]*|[^\s()]*)\.[cm]?[jt]sx?|node:[\w/]+):\d+:\d+`)
)

// parseNodeFrame reads "Cart.add (/app/cart.js:41:7)" or "/app/cart.js:41:7" and
// returns its length, or 0.
func parseNodeFrame(call string) (atFrame, int) {
	var text, function, location string
	if m := matchIf(call, " (", nodeNamedFrame); m != nil {
		text, function, location = m[0], m[1], m[2]
	} else if m := matchIf(call, ":", nodeBareFrame); m != nil {
		text, location = m[0], m[1]
	} else {
		return atFrame{}, 0
	}
	file := strings.TrimRight(location, ":0123456789")
	name := lex.FileStem(file)
	if n := lex.BundleName(lex.AfterLast(file, `/\`)); n > 0 {
		name = name[:n]
	}
	if method := lex.AfterLast(function, "."); method != "" && method != "<anonymous>" {
		name += "." + method
	}
	// The runtime's own modules have no folder, or one of these.
	builtIn := !strings.ContainsAny(file, `/\`) || lex.HasAnyPrefix(file, "node:", "internal/")
	return atFrame{dialect: dialectNode, Frame: signature.Frame{
		Name:    name,
		Library: builtIn || lex.ContainsAny(file, "node_modules/jest", "node_modules/mocha", "node_modules/chai"),
	}}, len(text)
}

// maxProperties is the most lines that are read of the properties that Node.js prints after an error's frames.
const maxProperties = 20

// nodeCauseLabels are the properties that hold an error's cause, and the members of an AggregateError.
var nodeCauseLabels = []string{"[cause]: ", "cause: ", "[errors]: [", "errors: ["}

// withoutCauseLabel returns the error on a line that may start with one of nodeCauseLabels. An
// error without frames is printed in brackets.
func withoutCauseLabel(text string) string {
	for _, label := range nodeCauseLabels {
		if rest, ok := strings.CutPrefix(text, label); ok {
			text = lex.SkipSpace(rest)
			if inner, _, grouped := lex.CutGroup(text); grouped {
				return inner
			}
		}
	}
	return text
}

// isNodeCause reports whether the error on line j is a cause, or the first member of an
// AggregateError. The later members are failures of their own.
func (w *Window) isNodeCause(j int) bool {
	return lex.HasAnyPrefix(w.text(j), nodeCauseLabels...) || lex.HasAnySuffix(w.text(j-1), "[errors]: [", "errors: [")
}

// inProperties reports whether line j may be among the properties of an error whose frames end before line end.
func (w *Window) inProperties(end, j int) bool {
	return j-end < maxProperties && w.opensProperties(end) && w.text(j-1) != "}"
}

func (w *Window) opensProperties(end int) bool {
	return strings.HasPrefix(w.text(end), "{") || strings.HasSuffix(w.Lines[end-1].Text, " {")
}

// nodeExtent widens a trace by what Node.js prints around an uncaught error: its
// position, source line and caret above, and its properties below.
func (w *Window) nodeExtent(first, end int) (newFirst, newEnd int) {
	if lex.All(w.text(first-1), func(c byte) bool { return c == '^' }) && w.free(first-2) && w.free(first-3) {
		first -= 3
	}
	if w.opensProperties(end) {
		for j := end; w.free(j) && j-end < maxProperties; j++ {
			if _, _, isMember := lex.ExceptionAtStart(w.text(j)); isMember {
				return first, j
			}
			if strings.HasSuffix(w.text(j), "}") {
				return first, j + 1
			}
		}
	}
	return first, end
}
