package dialect

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
)

const dialectJVM = "jvm"

// jvmLibraries are the runtime, reflection, test frameworks and checking helpers.
var jvmLibraries = []string{
	"java.", "javax.", "jakarta.", "sun.", "com.sun.", "jdk.", "scala.", "kotlin.", "kotlinx.", "groovy.", "clojure.",
	"org.codehaus.groovy.", "android.", "com.android.", "dalvik.", "libcore.", "junit.", "org.junit.", "org.testng.",
	"org.scalatest.", "org.hamcrest.", "org.assertj.", "org.mockito.", "org.apache.maven.surefire.",
	"com.google.common.", "org.openqa.selenium.", "io.restassured.", "org.springframework.aop.", "org.springframework.cglib.",
	"net.sf.cglib.", "org.hibernate.proxy.", "net.bytebuddy.", "javassist.",
}

// parseJVMFrame reads "java.base/org.example.Pool$1.take(Pool.java:41) ~[pool.jar:1.0]"
// and returns its length, or 0.
func parseJVMFrame(call string) (atFrame, int) {
	open := lex.Span(call, func(c byte) bool { return lex.IsNameByte(c) || strings.IndexByte("<>/@-", c) >= 0 })
	source, rest, ok := lex.CutGroup(call[open:])
	if !ok || call[open] != '(' || !isJVMSource(source) {
		return atFrame{}, 0
	}
	if jar := strings.TrimLeft(rest, " ~"); len(jar) < len(rest) && strings.HasPrefix(jar, "[") {
		if inner, after, ok := lex.CutGroup(jar); ok && strings.Contains(inner, ":") {
			rest = after
		}
	}
	qualified := call[:open]
	if !strings.Contains(qualified, "$$Lambda") {
		qualified = lex.AfterLast(qualified, "/")
	}
	dot := strings.LastIndexByte(qualified, '.')
	if dot <= 0 {
		return atFrame{}, 0
	}
	class, method := lex.AfterLast(qualified[:dot], "."), qualified[dot+1:]
	generated := strings.HasPrefix(method, "access$") || strings.HasPrefix(class, "$Proxy") || lex.HasAnySuffix(class, "_ClientProxy", "_Subclass")
	if mark := lex.ProxyMark(class); mark > 0 {
		class, method, generated = class[:mark], strings.TrimPrefix(method, "CGLIB$"), true
	}
	for _, mark := range []string{"$original$", "$accessor$"} { // Byte Buddy's copies of a method end in random letters
		method, _, _ = strings.Cut(method, mark)
	}
	return atFrame{dialect: dialectJVM, Frame: signature.Frame{
		Name:    withoutSerials(withoutNumbering(class) + "." + withoutNumbering(method)),
		Library: generated || (lex.HasAnyPrefix(qualified, jvmLibraries...) && !isJavac(qualified)),
	}}, len(call) - len(rest)
}

var kotlinRootCause = regexp.MustCompile(`The root cause (?:\w+\.)*(\w+) was thrown at: (.+)`)

// namedRootCause reads the cause that Kotlin's compiler names in its own exception. That one's frames are the same for any crash.
func namedRootCause(outer thrown) (thrown, bool) {
	m := matchIf(outer.message, "The root cause ", kotlinRootCause)
	if m == nil {
		return thrown{}, false
	}
	frame, n := parseJVMFrame(m[2])
	frame.Text = m[2][:n]
	return thrown{kind: m[1], at: outer.at, frames: []signature.Frame{frame.Frame}}, n > 0
}

// isJavac recognises the compiler's own code, which comes with the runtime, apart from its assertions.
func isJavac(method string) bool {
	return strings.HasPrefix(method, "com.sun.tools.javac.") && !strings.Contains(method, ".util.Assert.")
}

func isJVMSource(source string) bool {
	file, _, _ := strings.Cut(source, ":")
	return lex.HasAnySuffix(file, ".java", ".scala", ".kt", ".groovy", ".clj") ||
		lex.HasAnyPrefix(file, "Native", "Unknown", "SourceFile", "<generated>")
}

// withoutNumbering drops the numbers that compilers give to anonymous classes
// and lambdas, which shift whenever a file is edited: "Pool$1", "lambda$take$0".
func withoutNumbering(name string) string {
	if !strings.Contains(name, "$") {
		return name
	}
	var kept []string
	for part := range strings.SplitSeq(name, "$") {
		if part != "" && !lex.IsDigit(part[0]) && part != "lambda" && part != "anonfun" {
			kept = append(kept, strings.TrimRight(part, "0123456789"))
		}
	}
	return strings.Join(kept, "$")
}
