package dialect

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

var serverFault = dialect{name: signature.DialectLog, read: readServerFault}

// readServerFault reads the row of "openstack server show" that says why a server is in error.
func readServerFault(w *Window, i int) int {
	// The row's name may have been taken for a prefix, so it is known by its fields.
	if text := w.text(i); !strings.HasSuffix(text, " |") || !lex.ContainsAny(text, `'created': `, `"created": `) {
		return i
	}
	message, ok := responseMessage(w.text(i))
	if !ok {
		return i
	}
	t := w.innermost(thrown{}, message)
	return w.emit(&Finding{Kind: t.kind, Message: t.message, Form: ToolReport}, i, i, i+1)
}
