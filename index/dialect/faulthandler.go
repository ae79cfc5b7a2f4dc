package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
)

// faultHandler reads what Python prints when the interpreter crashes: every thread's stack, innermost call first.
var faultHandler = dialect{
	name: "python",
	read: readFaultDump,
	hints: logtext.Hints{Gates: []string{"(most recent call first)"}, Markers: []logtext.Marker{
		logtext.Exactly("Thread ", `Thread 0x\w+ \(most recent call first\):`),
		logtext.Exactly("Current ", `Current thread 0x\w+ \(most recent call first\):`),
	}},
}

func readFaultDump(w *Window, i int) int {
	l := &w.Lines[i]
	if !l.Trouble {
		return i
	}
	before, message, ok := strings.Cut(lex.Head(l.Text, 400), "Python error: ")
	if !ok || (!strings.HasSuffix(before, "Fatal ") && l.Level != logtext.LevelFatal) {
		return i
	}
	f, end, crashed := &Finding{Kind: "Fatal Python error", Message: message, Form: Crash}, i+1, false
	const maxStray = 2 // such as the runtime's state, or "Garbage-collecting"
	for j := end; w.free(j) && j-end <= maxStray; j++ {
		frame, _, isFrame := parsePythonFrame(w.text(j))
		switch {
		case strings.HasSuffix(w.text(j), "(most recent call first):"):
			crashed = !strings.Contains(w.text(j), "Thread 0x")
		case startsTraceback(w.text(j)) && !isFrame:
			return w.emit(f, i, i, end)
		case !isFrame:
			continue
		case crashed:
			f.Frames = append(f.Frames, frame)
		}
		end = j + 1
	}
	return w.emit(f, i, i, end)
}
