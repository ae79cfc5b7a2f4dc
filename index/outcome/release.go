package outcome

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// release is a version that the thread says has the fix.
type release struct {
	// software is empty when the thread does not say whose version it is.
	software, version string
	// announced is set for a bot's notice.
	announced bool
	passage   passage
}

func (r release) String() string { return strings.TrimSpace(r.software + " " + r.version) }

var (
	// releaseNotices are those of OpenStack, Ubuntu, Debian and semantic-release.
	releaseNotices = []*regexp.Regexp{
		startingWith(`This issue was fixed in the (?P<software>\S+) (?P<version>\S+) +(?:release(?: candidate)?|development milestone)\.?`),
		startingWith(`This bug was fixed in the package (?P<software>\S+) - (?P<version>\d\S*)`),
		startingWith(`Source: (?P<software>\S+)\s+Source-Version: (?P<version>\d\S*)\s+(?:Done: .*\s+)?We believe that the bug`),
		startingWith(`(?::tada:|🎉) This issue has been resolved in version (?:(?P<software>\S+?)(?:@|-v))?(?P<version>v?\d\S*) (?::tada:|🎉)`),
	}
	// versionToken is a version with any name that is joined to it: v1.2, 2:1.2-3, libvirt-1.2.8, go1.7.
	versionToken = regexp.MustCompile(`^(?:([A-Za-z][\w./-]*?[A-Za-z])(?:[-@_]|==)?)??([vV]?(?:\d+:)?\d+\.\d[\w.+~-]*)$`)
	markdownLink = regexp.MustCompile(`\]\([^)\s]*\)|\|http[^\]\s]*\]`)

	// releaseFillers may stand between "fixed" and a version, and between versions.
	releaseFillers = strings.Fields(`- & already also and as available both branch by commit current for in included latest new now of on
		out package pr recent release released releases shipped stable tag the upstream v version versions via with`)
	// units follow a number that is no version.
	units = strings.Fields("s ms sec secs seconds minutes hours days weeks months years times percent kb mb gb")
	// patchExtensions end the name of an attachment, such as TILL-12.1.patch.
	patchExtensions = []string{".patch", ".diff", ".txt"}
)

// readReleaseNotice reads a bot's announcement of a release, and reports whether the comment is one.
func (t *thread) readReleaseNotice(comment passage) bool {
	for _, notice := range releaseNotices {
		m := notice.FindStringSubmatch(opening(comment.text))
		if m == nil {
			continue
		}
		r := release{
			software: m[notice.SubexpIndex("software")], version: m[notice.SubexpIndex("version")],
			announced: true, passage: comment.slice(0, len(m[0])),
		}
		t.releases = append(t.releases, r)
		t.addFix(fix{ref: reference{kind: refVersion, name: r.version}, evidence: stated, passage: r.passage})
		return true
	}
	return false
}

// readReleased reads "the fix was released in 2.0" and "fixed by #12 and shipped in 2.0".
func (t *thread) readReleased(s *statement, m cueMatch) {
	namesFix := s.hasWord(0, m.from, patchWords...) || s.hasBetween(0, m.from, cueFixedBy, cueFixed)
	verb := s.words[m.from].text
	if !s.claims(m) || s.has(cueCause) || t.isAboutOther(s, m) || !s.isAboutThisBug(m) || !namesFix && verb != "released" && verb != "shipped" {
		return
	}
	if t.addReleases(s, m) {
		t.addClaims(s, nil, stated)
	}
}

// addReleases notes the versions that follow m, and reports whether there are any.
func (t *thread) addReleases(s *statement, m cueMatch) bool {
	found := releasesIn(s.after(m))
	for _, r := range found {
		r.passage = s.passage
		t.releases = append(t.releases, r)
	}
	return len(found) > 0
}

// releasesIn reads the versions that a text starts with, as in "the 1.2.3 and
// 1.3.1 releases of till". It stops at the first word that is no part of such a list.
func releasesIn(text string) (found []release) {
	const longestName = 2 // words
	tokens := strings.FieldsFunc(markdownLink.ReplaceAllString(text, ""), func(r rune) bool {
		return r <= ' ' || strings.ContainsRune(",;!()[]{}*`\"'", r)
	})
	for i := range tokens {
		tokens[i] = strings.Trim(tokens[i], ".:_")
	}
	var name []string
	for i, token := range tokens {
		next, _ := cutFirst(tokens[i+1:])
		switch m := versionToken.FindStringSubmatch(token); {
		case m != nil && (slices.Contains(units, lower(next)) || slices.Contains(patchExtensions, path.Ext(token))):
			return found
		case m != nil:
			if m[1] != "" && !slices.Contains(releaseFillers, lower(m[1])) {
				name = append(name, m[1])
			}
			r := release{software: strings.Join(name, " "), version: m[2]}
			if (next == "branch" || m[1] == "branch") && strings.Count(r.version, ".") == 1 {
				r.version += ".x" // some later release of that branch
			}
			if r.software == "" {
				r.software = softwareAfter(tokens[i+1:])
			}
			if r.software == "" && len(found) > 0 {
				r.software = found[len(found)-1].software
			}
			found, name = append(found, r), nil
		case token == "", slices.Contains(releaseFillers, lower(token)), slices.Contains(mainBranches, token):
		case isLink(token), isCommitID(token), isNumber(strings.TrimPrefix(token, "#")) && name == nil:
		case len(found) > 0 && lower(tokens[i-1]) != "and", len(name) == longestName, isCueWord(lower(token)):
			return found
		default:
			name = append(name, token)
		}
	}
	return found
}

// softwareAfter reads "of till" and "release of the till package".
func softwareAfter(tokens []string) string {
	first, rest := cutFirst(tokens)
	if first == "release" || first == "releases" || first == "version" {
		first, rest = cutFirst(rest)
	}
	if first != "of" {
		return ""
	}
	first, rest = cutFirst(rest)
	if first == "the" {
		first, _ = cutFirst(rest)
	}
	return first
}

func cutFirst(tokens []string) (first string, rest []string) {
	if len(tokens) == 0 {
		return "", nil
	}
	return tokens[0], tokens[1:]
}

// isCueWord reports whether a word is a cue by itself, as "but" and "not" are.
func isCueWord(text string) bool {
	return slices.ContainsFunc(phrasesByFirstWord[text], func(p phrase) bool { return len(p.rest) == 0 })
}
