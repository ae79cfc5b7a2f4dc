package lex

import "strings"

// IsExceptionName recognises IOError, java.io.IOException and Errno::ENOENT.
func IsExceptionName(name string) bool {
	if !HasAnySuffix(name, "Exception", "Error", "Throwable", "Failure", "Fault") && !strings.HasPrefix(name, "Errno::") {
		return false
	}
	class := AfterLast(name, ".$:")
	if class == "" || !IsLetter(name[0]) || !All(name, func(c byte) bool { return IsNameByte(c) || c == ':' }) {
		return false
	}
	return HasAnySuffix(class, "Exception", "Error", "Throwable") || strings.HasPrefix(name, "Errno::") ||
		(IsUpper(class[0]) && len(class) > len("Failure") && HasAnySuffix(class, "Failure", "Fault"))
}

var hostEndings = NewWordSet(`com org net io dev cloud edu gov internal local localdomain lan corp svc test example`)

// IsHostEnding reports whether a word is a common last label of a host name.
func IsHostEnding(word string) bool { return hostEndings.Has(word) }

// IsPath recognises "/var/log/x", "./x", `C:\x` and "src/app/main.go", but not "read/write".
func IsPath(s string) bool {
	if HasAnyPrefix(s, "/", "~/", "./", "../", `\\`, "file:/") || (len(s) > 2 && IsLetter(s[0]) && s[1:3] == `:\`) {
		return true
	}
	slash := strings.LastIndexAny(s, `/\`)
	ending := AfterLast(strings.TrimRight(s, ":0123456789"), ".")
	return slash > 0 && strings.Contains(s[slash:], ".") && len(ending) <= 5 && All(ending, IsLetter) && !hostEndings.Has(ending)
}

// IsLoggerName recognises "nova.compute.manager" and "org.example.Server".
func IsLoggerName(s string) bool {
	dot := strings.IndexByte(s, '.')
	return dot > 0 && dot < len(s)-1 && IsLetter(s[0]) && All(s, IsNameByte) && !IsExceptionName(s)
}

// FileStem returns a path's last element without its extension.
func FileStem(path string) string {
	name := AfterLast(path, `/\`)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 {
		return name[:dot]
	}
	return name
}

// ExceptionAtStart reads "pkg.SomeError: message" at the start of text. The
// kind comes without its package, which moves between versions.
func ExceptionAtStart(text string) (kind, message string, ok bool) {
	n := Span(text, IsNameByte)
	for strings.HasPrefix(text[n:], "::") {
		n += 2 + Span(text[n+2:], IsNameByte)
	}
	name, rest := text[:n], text[n:]
	if !IsExceptionName(name) {
		return "", "", false
	}
	if inner, after, grouped := CutGroup(strings.TrimPrefix(rest, " ")); grouped && strings.HasPrefix(after, ":") {
		rest = after // "RemoteException(pkg.Cause):", "Error [ERR_CODE]:", "SqlException (0x80131904):"
		if IsExceptionName(inner) {
			name = inner
		}
	}
	switch {
	case rest == "" || rest[0] == ':':
		return AfterLast(name, ".$"), strings.TrimSpace(strings.TrimPrefix(rest, ":")), true
	case strings.HasPrefix(rest, " : "):
		return AfterLast(name, ".$"), strings.TrimSpace(rest[len(" : "):]), true
	case strings.HasPrefix(rest, "(message:"):
		return AfterLast(name, ".$"), strings.TrimSuffix(rest[len("(message:"):], ")"), true
	}
	return "", "", false
}

// proxyMarks follow a class's name in that of a proxy, mock or lambda which was generated for it at run time.
var proxyMarks = []string{
	"_$$_", "$$_", "$$Lambda", "$$Enhancer", "$$FastClass", "$$SpringCGLIB", "$$KeyFactory", "$HibernateProxy", "$HibernateBasicProxy",
	"$HibernateInstantiator", "$HibernateAccessOptimizer", "$ByteBuddy", "$MockitoMock", "$SpockMock", "$Subclass", "$Proxy$", "$auxiliary$",
}

// ProxyMark returns where the generated part of a name such as "Order$HibernateProxy$k3JdQw9z" starts, or -1.
func ProxyMark(name string) int {
	first := -1
	if !strings.Contains(name, "$") {
		return first
	}
	for _, mark := range proxyMarks {
		if at := strings.Index(name, mark); at > 0 && (first < 0 || at < first) {
			first = at
		}
	}
	return first
}
