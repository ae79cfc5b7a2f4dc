package signature

import (
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// isCode recognises error codes such as E0658, TS2304 and ORA-00942.
func isCode(s string) bool {
	n := lex.Span(s, lex.IsUpper)
	digits := strings.TrimPrefix(s[n:], "-")
	return n >= 1 && n <= 5 && len(digits) >= 3 && len(digits) <= 5 && lex.All(digits, lex.IsDigit)
}

var servicePorts = lex.NewWordSet(`25 53 389 636 1433 1521 2181 2379 3306 5432 5671 5672 6379 6443 9042 9092 9200 10250 11211 27017`)

// isAddress recognises mail addresses, host names, and IPv6 and hardware addresses:
//
//	db.example.com   broker:5672   fe80::1   de:ad:be:ef:00:01
func isAddress(s string) bool {
	if s == "localhost" {
		return true
	}
	if lex.IsPath(s) {
		return false
	}
	if strings.Count(s, ":") >= 2 && lex.All(s, func(c byte) bool { return lex.IsHex(c) || c == ':' }) && lex.Any(s, lex.IsDigit) {
		return true
	}
	host, port, _ := strings.Cut(s, ":")
	ending := lex.AfterLast(host, ".")
	isAPIGroup := lex.HasAnySuffix(s, ".k8s.io", ".openshift.io", ".kubernetes.io") // Kubernetes' resources look like hosts
	if ending != host && lex.IsHostEnding(ending) && !lex.HasAnyPrefix(host, "java.", "System.") && !isAPIGroup {
		return true
	}
	isFile := ending != host && len(ending) <= 5 && lex.All(ending, lex.IsLetter)
	return len(port) >= 2 && len(port) <= 5 && lex.All(port, lex.IsDigit) && !isFile && !codeLabels.HasFold(host)
}

// technicalWords have a digit and yet are the same in every run.
var technicalWords = lex.NewWordSet(`utf8 utf-8 utf16 utf-16 utf8mb4 latin1 x509 md5 sha1 sha256 sha512 base64 ipv4 ipv6 tcp4
	tcp6 http2 oauth2 ec2 s3 k8s i18n log4j slf4j log4j2 x86 x86_64 amd64 arm64 aarch64 i386 s390x ppc64le win32 qcow2 ext3
	ext4 int8 int16 int32 int64 uint8 uint16 uint32 uint64 float32 float64 i32 i64 u8 u32 u64 f32 f64 sqlite3 psycopg2
	urllib2 urllib3 httplib2 boto3 jinja2 krb5 pkcs12 ed25519 db2 h2 python2 python3 v1 v2 v3 v1alpha1 v1beta1 v1beta2`)

// isGenerated recognises ids, hashes, quantities, versions and generated names:
//
//	4711   3.5s   0x7f3a   blk_-1073   req-9f0c11de   node4   tmpk3j_x9   web-bcdfg   cus_kTqBwZnRxe
func isGenerated(s string) bool {
	if hasRandomLetters(s) {
		return true
	}
	if !lex.Any(s, lex.IsDigit) {
		isTempName := strings.HasPrefix(s, "tmp") && len(s) >= len("tmp")+6
		return hasRandomSuffix(s) || (len(s) >= 8 && lex.All(s, lex.IsHex)) || isTempName
	}
	if lex.IsDigit(s[0]) {
		return true
	}
	for part := range strings.SplitSeq(s, ".") {
		if lex.Any(part, lex.IsDigit) && !technicalWords.HasFold(part) && !isClassName(part) {
			return true
		}
	}
	return false
}

// isClassName recognises names with a digit inside, such as Log4jLogger and HiveServer2.
func isClassName(s string) bool {
	digits, lower := 0, 0
	for i := range len(s) {
		if lex.IsDigit(s[i]) {
			digits++
		} else if lex.IsLower(s[i]) {
			lower++
		}
	}
	return lex.IsUpper(s[0]) && digits == 1 && lower >= 6 && lex.Any(s[1:], lex.IsUpper) && lex.All(s, lex.IsNameByte)
}

// hasRandomSuffix recognises the five characters that Kubernetes adds to a
// name. They are drawn without vowels, so they never spell a word.
func hasRandomSuffix(s string) bool {
	suffix := lex.AfterLast(s, "-")
	return len(suffix) == 5 && suffix != s && lex.All(suffix, lex.IsLower) && !strings.ContainsAny(suffix, "aeiouy") && suffix != "https"
}

// hasRandomLetters reports whether a name has a run of letters that is long enough to be told for an id by itself.
func hasRandomLetters(s string) bool {
	const minMixed, minOneCase, minJoined = 10, 12, 15
	if len(s) < minMixed {
		return false
	}
	isMixed := func(s string) bool { return lex.Any(s[1:], lex.IsUpper) && lex.Any(s, lex.IsLower) }
	if strings.HasSuffix(s, ".js") && isMixed(s[:len(s)-len(".js")]) && lex.LooksRandom(lex.FileStem(s)) { // a bundle that has only a hash
		return true
	}
	if len(s) >= minJoined && isMixed(s) && strings.ContainsAny(s, "-_") && lex.LooksRandom(urlSafeMarks.Replace(s)) {
		return true
	}
	for len(s) >= minMixed {
		run := s[:lex.Span(s, lex.IsAlnum)]
		if len(run) >= minMixed && (len(run) >= minOneCase || isMixed(run) || !strings.ContainsAny(run, "aeiouAEIOU")) && lex.LooksRandom(run) {
			return true
		}
		s = s[min(len(run)+1, len(s)):]
	}
	return false
}

// urlSafeMarks drops the two characters of URL-safe Base64 that are neither letters nor digits.
var urlSafeMarks = strings.NewReplacer("-", "", "_", "")

// systemDetailsLength measures what Selenium and Appium add to the end of every message: the browser, build, machine and driver.
func systemDetailsLength(s string) int {
	if lex.HasAnyPrefix(s, "(Session info: ", "(Driver info: ", "Build info: version", "System info: ", "Host info: host", "Driver info: ",
		"For documentation on this error", "Command duration or timeout: ", "(WARNING: The server did not provide") {
		return len(s)
	}
	return 0
}
