package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/logtext"
	"github.com/seenit-kb/seenit/index/signature"
)

var kernel = dialect{name: "kernel", read: readKernel}

var (
	oopsHeadings = lex.NewPrefixSet(
		"BUG: ", "kernel BUG at ", "Kernel panic - ", "general protection fault", "Unable to handle kernel ",
		"watchdog: BUG: ", "Oops: ", "Internal error: Oops", "CPU: ", "task ",
	)
	// " [<ffffffff8117d2c5>] ? ext4_fill_super+0x1d5/0x330 [ext4]"; a "?" marks a stale entry.
	kernelFrame = regexp.MustCompile(`(\? )?([A-Za-z_]\w*)(?:\.\w+)*\+0x[0-9a-f]+/0x[0-9a-f]+`)
	// kernelReporting is the code that prints an oops, rather than causes it.
	kernelReporting = lex.NewWordSet(`dump_stack dump_stack_lvl show_stack panic __warn warn_slowpath_common warn_slowpath_null
		report_bug die oops_end __schedule schedule schedule_timeout page_fault asm_exc_page_fault exc_page_fault`)
)

// readKernel reads an oops, panic, warning or hung task, with its call trace.
func readKernel(w *Window, i int) int {
	const maxPreamble = 45
	if !w.isOopsHeading(&w.Lines[i]) {
		return i
	}
	f := &Finding{Message: w.Lines[i].Text, Form: Crash}
	if w.Lines[i].Level == logtext.LevelWarning {
		f.Message, f.Form = "WARNING: "+f.Message, ToolReport
	}
	end, traced := i+1, false
	for j := i + 1; w.free(j) && j-end < maxPreamble; j++ {
		text := w.Lines[j].Text
		traced = traced || strings.EqualFold(text, "Call Trace:")
		if m := matchIf(text, "+0x", kernelFrame); m != nil && (traced || lex.HasAnyPrefix(text, "RIP", "IP:", "pc :")) {
			end = j + 1
			if m[1] == "" && len(f.Frames) < signature.MaxFrames {
				f.Frames = append(f.Frames, signature.Frame{Name: m[2], Text: text, Library: kernelReporting.Has(m[2])})
			}
		} else if traced && j-end >= 3 && len(f.Frames) > 1 {
			break
		}
	}
	if strings.HasPrefix(f.Message, "task ") { // a hung task does not stop the kernel, and may recover
		f.Form = ToolReport
	}
	return w.emit(f, i, i, end)
}

// isOopsHeading recognises the first line of an oops. The kernel's "WARNING:" or "INFO:" has been
// taken off as a level.
func (w *Window) isOopsHeading(l *logtext.Line) bool {
	switch {
	case !oopsHeadings.Starts(l.Text):
		return false
	case strings.HasPrefix(l.Text, "CPU: "):
		return l.Level == logtext.LevelWarning
	case strings.HasPrefix(l.Text, "task "):
		return strings.Contains(l.Text, " blocked for more than ")
	case strings.HasPrefix(l.Text, "BUG: "):
		return !w.isDiscussion(l) && lex.ContainsAny(l.Text, "kernel", "lockup", "KASAN", "unable to", "atomic", "sleeping", "Bad ", "spinlock")
	}
	return true
}
