package outcome

import (
	"regexp"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/store"
)

// ubuntuRelease is a number that people give without a name, and that is seldom the product's.
var ubuntuRelease = regexp.MustCompile(`^\d\d\.04\b`)

// fixedIn returns the report's own versions that have the fix: the tracker's and
// those that bots announced, or else those that people named.
func (t *thread) fixedIn(releases []release) []string {
	names := productNames(t.report)
	shared := t.concernsOtherSoftware(names)
	announced, stated := slices.Clone(t.report.FixedIn), []string(nil)
	for _, r := range releases {
		switch named := r.software != "" && names[plainName(r.software)]; {
		case r.announced && (named || r.software == ""):
			announced = append(announced, r.version)
		case named, r.software == "" && !shared && !ubuntuRelease.MatchString(r.version):
			stated = append(stated, r.version)
		case r.announced && (t.report.Project == "" || plainName(r.software) == plainName(t.report.Component)):
			announced = append(announced, r.String())
		}
	}
	if len(announced) > 0 {
		return distinctVersions(announced)
	}
	return distinctVersions(stated)
}

// concernsOtherSoftware reports whether the bug was also fixed in another project,
// whose version a bare "fixed in 1.2" may then be.
func (t *thread) concernsOtherSoftware(names map[string]bool) bool {
	isOwn := func(name string) bool { return name != "" && names[plainName(name)] }
	inOtherRepository := func(m merge) bool {
		return !slices.ContainsFunc(strings.Split(m.commit.link, "/"), func(s string) bool { return isOwn(strings.TrimSuffix(s, ".git")) })
	}
	return t.report.Project != "" && slices.ContainsFunc(t.merges, inOtherRepository) ||
		slices.ContainsFunc(t.releases, func(r release) bool { return r.software != "" && !isOwn(r.software) })
}

func distinctVersions(versions []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(versions, func(v string) bool {
		v = strings.TrimPrefix(v, "v")
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}

// productNames returns what a thread may call the report's software: its
// project, any word of that, and its repository.
func productNames(report *store.Report) map[string]bool {
	names := map[string]bool{plainName(report.Project): true, plainName(report.Tracker): true}
	for name := range strings.FieldsFuncSeq(report.Project, func(r rune) bool { return strings.ContainsRune(" ()", r) }) {
		names[plainName(name)] = true
	}
	if repository, _, ok := strings.Cut(report.URL, "/issues/"); ok {
		names[plainName(strings.TrimSuffix(repository, "/-"))] = true
	}
	return names
}

// plainName drops a name's owner and its distributor: "openstack/nova" and "python-nova" are "nova".
func plainName(name string) string {
	name = lower(lex.AfterLast(name, "/~"))
	for _, prefix := range []string{"apache ", "openstack ", "openstack-", "python-", "python3-"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return name
}

// validReleases leaves out the releases of a fix that did not work, was reverted or was only partial.
// fixes are the valid ones.
func (t *thread) validReleases(fixes []fix) []release {
	// No release holds the fix before that has merged.
	var merged passage
	for _, f := range fixes {
		if f.evidence >= mentioned && f.passage.found() && (!merged.found() || merged.after(f.passage)) {
			merged = f.passage
		}
	}
	superseded := len(t.merges) > 0 && merged.after(t.merges[0].subject)
	fixedAgain := merged.after(t.disputed) || slices.ContainsFunc(t.releases, func(r release) bool {
		return r.passage.after(t.disputed) && r.software == t.releases[0].software && sameMajor(r.version, t.releases[0].version)
	})
	return slices.DeleteFunc(slices.Clone(t.releases), func(r release) bool {
		// "Still fails" is often said of an older version, so it cancels a bot's announcement only if a later
		// fix follows.
		return superseded && merged.after(r.passage) || t.disputed.after(r.passage) && (fixedAgain || !r.announced)
	})
}

// sameMajor reports whether two versions start with the same number.
func sameMajor(a, b string) bool {
	majorA, _, _ := strings.Cut(a, ".")
	majorB, _, _ := strings.Cut(b, ".")
	return majorA == majorB
}
