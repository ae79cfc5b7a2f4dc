package dialect

import (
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
		Library: generated || lex.HasAnyPrefix(qualified, jvmLibraries...),
	}}, len(call) - len(rest)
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
