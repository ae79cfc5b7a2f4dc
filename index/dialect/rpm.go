package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var rpm = dialect{name: "packages", read: readRPMError, rules: rpmErrors}

// rpmErrors are the errors of rpmbuild. It prints each when it happens, and again below "RPM build errors:".
var rpmErrors = []lineRule{
	newRule("(but unpackaged)", `^(?:error: )?(?P<message>Installed \(but unpackaged\) file\(s\) found:.*)`, ToolReport,
		"error: Installed (but unpackaged) file(s) found: /usr/bin/cart"),
	newRule(" not found", `^(?:error: )?(?P<message>(?:File|Directory) not found(?: by glob)?: /.*(?:BUILD|buildroot).*)`, ToolReport,
		"error: File not found: /builddir/build/BUILDROOT/cart-1.0/usr/bin/cart"),
	newRule("Empty %files", `^(?:error: )?(?P<message>Empty %files file .+)`, ToolReport, "error: Empty %files file /builddir/build/BUILD/cart/debugsourcefiles.list"),
	newRule("Bad ", `^(?:error: )?(?P<message>Bad (?:file|source): .+)`, ToolReport, "error: Bad source: /builddir/build/SOURCES/cart.tar.gz: No such file or directory"),
	newRule("Failed build dep", `^(?:error: )?(?P<message>Failed build dependencies:.*)`, MissingDependency, "error: Failed build dependencies: cart-devel is needed by shop-1.0"),
	newRule("Bad exit status", `^(?:error: )?(?P<message>Bad exit status) from \S+(?P<message> \(%\w+\))`, Summary, "error: Bad exit status from /var/tmp/rpm-tmp.Xq3f (%build)"),
}

// readRPMError reads an error of rpmbuild, or the list of them at its end.
func readRPMError(w *Window, i int) int {
	text := w.text(i)
	switch {
	case text == "RPM build warnings:":
		return w.claim(ignored, i, w.indentedAfter(i))
	case text == "RPM build errors:":
		return w.readRPMErrorList(i)
	case !w.Lines[i].Trouble || !strings.HasPrefix(text, "error: "):
		return i
	}
	return w.applyRPMRules(i)
}

// applyRPMRules makes the file that an error names its subject, since masking drops most paths whole.
func (w *Window) applyRPMRules(i int) int {
	end := w.applyRules(rpmErrors, i)
	if f := w.Owner(i); f != nil && f.Form == ToolReport {
		f.Subject = lex.AfterLast(f.Message, "/")
		f.Context = f.Subject
	}
	return end
}

// readRPMErrorList reads the known errors in the list. Older versions list their warnings there too.
func (w *Window) readRPMErrorList(i int) int {
	end, found := w.indentedAfter(i), len(w.Findings)
	for j := i + 1; j < end; {
		j = max(w.applyRPMRules(j), j+1)
	}
	if len(w.Findings) == found {
		return i
	}
	for j := i; j < end; j++ {
		if w.free(j) {
			w.claim(ignored, j, j+1)
		}
	}
	return end
}
