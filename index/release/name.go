package release

import (
	"slices"
	"strings"
)

var (
	// Distributors put these before a product's name.
	packagingWords = vocabularyOf("apache openstack python python2 python3 golang rubygem")
	// The parts of a product that are released with it have names like these.
	moduleWords = vocabularyOf("all base broker cli client clients common core engine exec main runtime sdk server service")
	// What is built on a product has its name, and numbers of its own.
	addOnWords = vocabularyOf("plugin plugins connector extension adapter driver api")
	// Trackers name components after the platforms that they run on.
	platformWords = vocabularyOf("java jdk jre jvm openjdk python ruby perl php node nodejs go golang scala rust gcc clang " +
		"linux kernel android ios iphone windows macos osx ubuntu debian")
)

// words splits a text into its runs of letters and digits, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 0x80 && !isAlnum(byte(r)) })
}

func nameWords(name string) []string {
	w := words(name)
	for len(w) > 1 && packagingWords[w[0]] {
		w = w[1:]
	}
	return w
}

// readings returns the names that the words before a version may be, since
// nothing marks where "Starting Titanium SDK" stops being a sentence.
func readings(name string) (names [][]string) {
	const maxWords = 4
	fields := strings.Fields(name)
	for i := max(0, len(fields)-maxWords); i < len(fields); i++ {
		if w := nameWords(strings.Join(fields[i:], " ")); len(w) > 0 {
			names = append(names, w)
		}
	}
	return names
}

// productNames returns the words of each name that could be a piece of software's.
func productNames(products []string) (names [][]string) {
	for _, product := range products {
		if at := strings.LastIndexByte(product, '~'); at >= 0 {
			product = product[at+1:]
		} else if strings.Count(product, ".") > 1 {
			continue // a tracker's host
		}
		w := nameWords(product)
		if len(w) == 0 || (len(names) > 0 && (platformWords[w[0]] || moduleWords[w[0]])) {
			continue
		}
		names = append(names, w)
	}
	return names
}

// likeness is how surely a mention names a product.
type likeness int

const (
	unrelated likeness = iota
	// A related name counts only if its version is numbered like the report's.
	related
	same
)

func (m *mention) likeness(product []string) likeness {
	best := unrelated
	if m.speaker != "" && slices.Contains(words(m.speaker), product[0]) {
		best = related
	}
	for i, name := range m.names {
		// The last reading is one word, such as "nova-compute".
		isPackage := m.packaged || i == len(m.names)-1
		shared := min(len(name), len(product))
		if !slices.Equal(name[:shared], product[:shared]) {
			continue
		}
		switch more := name[shared:]; {
		case len(name) < len(product): // "OpenShift", of "OpenShift Container Platform"
			if !platformWords[name[0]] {
				best = related
			}
		case len(more) == 0, m.packaged && len(more) == 1 && moduleWords[more[0]]:
			return same
		case isPackage && (m.distributor() != "" || !slices.ContainsFunc(more, addOnWords.has)), len(more) == 1 && moduleWords[more[0]]:
			best = related
		}
	}
	return best
}
