package signature

import "strings"

// cutKlog removes Kubernetes' "E0820 20:28:26.508550    3312 reflector.go:138] ".
func (p *prefix) cutKlog(s string) (string, bool) {
	if len(s) < 20 || s[5] != ' ' || letterLevel(s[0]) == levelNone || !all(s[1:5], isDigit) || clockLength(s[6:]) == 0 {
		return s, false
	}
	end := strings.IndexByte(head(s, 120), ']')
	if end < 0 {
		return s, false
	}
	p.level, p.stamped, p.timed = letterLevel(s[0]), true, true
	p.logger, _, _ = strings.Cut(afterLast(s[:end], " "), ":")
	return s[end+1:], true
}

// cutLogcat removes Android's "E/Tag( 123): ", "ERROR/Tag(123): " and, after a time, "E Tag: ".
func (p *prefix) cutLogcat(s string) (string, bool) {
	n := run(head(s, 8), isUpper)
	if n == 0 || n == len(s) || (s[n] != '/' && (s[n] != ' ' || n > 1 || !p.stamped)) {
		return s, false
	}
	l := parseLevel(s[:n])
	if n == 1 {
		l = letterLevel(s[0])
	}
	tag, _, ok := strings.Cut(head(s[n+1:], 60), ":")
	name, _, _ := strings.Cut(tag, "(")
	name = strings.TrimSpace(name)
	if !ok || l == levelNone || len(name) < 2 || strings.Contains(name, " ") || (s[n] == ' ' && isExceptionName(name)) {
		return s, false
	}
	p.level, p.stamped, p.logger = l, true, name
	return s[n+1+len(tag)+1:], true
}

// cutStreamName removes the name of the container, node or task that a line came from:
//
//	web-1  | …       [pod/web-0/app] …      [junit] …
//	#12 3.456 …      remote: …              (nova.rpc): …
//	web-6d4cf56db6-x2x9k app …
func cutStreamName(s string) (string, bool) {
	field, rest := firstField(s)
	next := skipSpace(rest)
	switch {
	case isLetter(s[0]) && (next == "|" || hasAnyPrefix(next, "| ", "|\t")):
		return next[1:], isHostName(field)
	case field == "jvm" && len(next) > 2 && isDigit(next[0]):
		next = skipSpace(next[1:])
		return strings.TrimPrefix(next, "|"), strings.HasPrefix(next, "|")
	case isReplicaName(field) && len(rest)-len(next) == 1:
		container, rest := firstField(next)
		return rest, all(container, func(c byte) bool { return isLower(c) || isDigit(c) || c == '-' }) && !soundsLikeTrouble(container)
	case field == "remote:":
		return rest, true
	case len(field) > 3 && field[0] == '[' && isLower(field[1]) && hasAnySuffix(field, "]"):
		return rest, true
	case len(field) > 3 && field[0] == '(' && isLower(field[1]) && hasAnySuffix(field, "):"):
		return rest, true
	case len(field) > 1 && field[0] == '#' && all(field[1:], isDigit):
		seconds, rest := firstField(next)
		return rest, isUptime(seconds)
	}
	return s, false
}

// isReplicaName recognises the pod of a deployment: a name, a hash and five characters.
func isReplicaName(s string) bool {
	cut := len(s) - len("-x2x9k")
	if cut <= 0 || s[cut] != '-' {
		return false
	}
	hash := afterLast(s[:cut], "-")
	return len(hash) < cut && len(hash) >= 8 && len(hash) <= 10 && has(hash, isDigit) && isHostName(s)
}
