package logtext

import (
	"regexp"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

// cutKlog removes Kubernetes' "E0820 20:28:26.508550    3312 reflector.go:138] ".
func (p *Prefix) cutKlog(s string) (string, bool) {
	if len(s) < 20 || s[5] != ' ' || letterLevel(s[0]) == LevelNone || !lex.All(s[1:5], lex.IsDigit) || lex.ClockLength(s[6:]) == 0 {
		return s, false
	}
	end := strings.IndexByte(lex.Head(s, 120), ']')
	if end < 0 {
		return s, false
	}
	p.Level, p.Stamped, p.Timed = letterLevel(s[0]), true, true
	p.Logger, _, _ = strings.Cut(lex.AfterLast(s[:end], " "), ":")
	return s[end+1:], true
}

// cutLogcat removes Android's "E/Tag( 123): ", "ERROR/Tag(123): " and, after a time, "E Tag: ".
func (p *Prefix) cutLogcat(s string) (string, bool) {
	n := lex.Span(lex.Head(s, 8), lex.IsUpper)
	if n == 0 || n == len(s) || (s[n] != '/' && (s[n] != ' ' || n > 1 || !p.Stamped)) {
		return s, false
	}
	l := parseLevel(s[:n])
	if n == 1 {
		l = letterLevel(s[0])
	}
	tag, _, ok := strings.Cut(lex.Head(s[n+1:], 60), ":")
	name, _, _ := strings.Cut(tag, "(")
	name = strings.TrimSpace(name)
	if !ok || l == LevelNone || len(name) < 2 || strings.Contains(name, " ") || (s[n] == ' ' && lex.IsExceptionName(name)) {
		return s, false
	}
	p.Level, p.Stamped, p.Logger = l, true, name
	return s[n+1+len(tag)+1:], true
}

// processPrefix matches the ways in which harnesses name the process that printed a line:
//
//	GECKO(4182) | …      PID 4182 | …      [Parent 4182, Main Thread] …
//	[pid=4182][err] …    (Worker pid=4182) …      [1,0]<stderr>:…
var processPrefix = regexp.MustCompile(`^(?:(?:[A-Za-z][\w-]*\(\d+\)|PID \d+|PROCESS \| \d+) \||` +
	`\[(?:Parent|Child|GPU|RDD|Socket|Utility|GMP) \d+(?:[,:] [^\]]+)?\]:?|` +
	`\[pid[=: ] ?\d+\](?:\[(?:out|err)\])?|\((?:\S+ )?pid=\d+(?:, ip=[\d.]+)?\)|\[\d+,\d+\]<std(?:out|err)>:)`)

// cutProcess removes a processPrefix.
func cutProcess(s string) (string, bool) {
	head := lex.Head(s, 60)
	switch {
	case s[0] == '[' && lex.HasAnyPrefix(head[1:], "Parent ", "Child ", "GPU ", "RDD ", "Socket ", "Utility ", "GMP ", "pid", "1,"):
	case s[0] == '(' && strings.Contains(lex.Head(s, 100), "pid="):
	case lex.IsLetter(s[0]) && strings.IndexByte(head, '|') > 0:
	default:
		return s, false
	}
	n := len(processPrefix.FindString(lex.Head(s, 120)))
	return s[n:], n > 0
}

// cutStreamName removes the name of the container, node or task that a line came from:
//
//	web-1  | …       [pod/web-0/app] …      [junit] …
//	#12 3.456 …      remote: …              (nova.rpc): …
//	web-6d4cf56db6-x2x9k app …
func (c *Cleaner) cutStreamName(p *Prefix, s string) (string, bool) {
	field, rest := lex.FirstField(s)
	next := lex.SkipSpace(rest)
	switch {
	case lex.IsLetter(s[0]) && (next == "|" || lex.HasAnyPrefix(next, "| ", "|\t")):
		// After a time, a plain name is one of Zuul's nodes, whose lines are in the order of the job's tasks.
		if isHostName(field) && lex.IsLower(s[0]) && (!p.Timed || isContainerName(field)) {
			p.nameWriter(field, true)
		}
		return next[1:], isHostName(field)
	case field == "jvm" && len(next) > 2 && lex.IsDigit(next[0]):
		next = lex.SkipSpace(next[1:])
		return strings.TrimPrefix(next, "|"), strings.HasPrefix(next, "|")
	case isReplicaName(field) && len(rest)-len(next) == 1:
		container, rest := lex.FirstField(next)
		if !lex.All(container, func(b byte) bool { return lex.IsLower(b) || lex.IsDigit(b) || b == '-' }) || c.SoundsLikeTrouble(container) {
			return s, false
		}
		p.nameWriter(s[:len(s)-len(rest)], true)
		return rest, true
	case field == "remote:":
		return rest, true
	case len(field) > 3 && field[0] == '[' && lex.IsLower(field[1]) && lex.HasAnySuffix(field, "]"):
		p.nameWriter(field, strings.HasPrefix(field, "[pod/"))
		return rest, true
	case len(field) > 3 && field[0] == '(' && lex.IsLower(field[1]) && lex.HasAnySuffix(field, "):"):
		return rest, true
	case len(field) > 1 && field[0] == '#' && lex.All(field[1:], lex.IsDigit):
		seconds, rest := lex.FirstField(next)
		return rest, isUptime(seconds)
	}
	return s, false
}

// isReplicaName recognises the pod of a deployment: a name, a hash and five characters. It also
// recognises that of a daemon set or a job, which has no hash, if the five cannot be a word.
func isReplicaName(s string) bool {
	cut := len(s) - len("-x2x9k")
	if cut <= 0 || s[cut] != '-' {
		return false
	}
	hash := lex.AfterLast(s[:cut], "-")
	hasHash := len(hash) < cut && len(hash) >= 8 && len(hash) <= 10 && lex.Any(hash, lex.IsDigit)
	suffix := s[cut+1:]
	isDrawn := strings.Trim(suffix, "bcdfghjklmnpqrstvwxz2456789") == "" && lex.Any(suffix, lex.IsDigit) && lex.Any(suffix, lex.IsLower)
	return (hasHash || isDrawn) && isHostName(s)
}
