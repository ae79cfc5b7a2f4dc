package dialect

import "regexp"

var heat = dialect{name: "heat", read: readHeatEvent}

var (
	// "UPDATE_FAILED reason", "Stack UPDATE FAILED (name): reason", or a row of "stack show".
	heatEvent = regexp.MustCompile(`(?:^(?:\S+ +)?|\]: )(?:CREATE|UPDATE|DELETE|ROLLBACK|CHECK|SIGNAL|RESUME|SUSPEND)[_ ]FAILED(?: \((\S+)\):)?\s+(\S.*)`)
	// heatNesting is what each enclosing stack puts before its child's reason.
	heatNesting = regexp.MustCompile(`^(?:Resource [A-Z]+ failed: |(?:\w+: )?resources[.\[]\S+: )+`)
	heatKind    = regexp.MustCompile(`(\w+): resources[.\[]\S+: $`)
)

// readHeatEvent reads the failed event of an OpenStack Heat stack or resource.
// Heat logs these at INFO.
func readHeatEvent(w *Window, i int) int {
	if !w.Lines[i].Trouble {
		return i
	}
	m := matchIf(w.text(i), "FAILED", heatEvent)
	if m == nil {
		return i
	}
	nesting := heatNesting.FindString(m[2])
	f := &Finding{Message: m[2][len(nesting):], Context: m[1], Form: ToolReport}
	if kind := heatKind.FindStringSubmatch(nesting); kind != nil {
		f.Kind = kind[1]
	}
	return w.emit(f, i, i, i+1)
}
