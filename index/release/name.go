package release

import (
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/lex"
)

var (
	// Distributors put these before a product's name.
	packagingWords = lex.NewWordSet("apache openstack python python2 python3 golang rubygem")
	// The parts of a product that are released with it have names like these.
	moduleWords = lex.NewWordSet("all base broker cli client clients common core engine exec main runtime sdk server service")
	// An add-on has the product's name, but its own version numbers.
	addOnWords = lex.NewWordSet("plugin plugins connector extension adapter driver api")
	// Trackers name components after the platforms that they run on.
	platformWords = lex.NewWordSet("java jdk jre jvm openjdk python ruby perl php node nodejs go golang scala rust gcc clang " +
		"linux kernel android ios iphone windows macos osx ubuntu debian")
)

// words splits a text into its runs of letters and digits, in lower case.
func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r < 0x80 && !lex.IsAlnum(byte(r)) })
}

func nameWords(name string) []string {
	w := words(name)
	for len(w) > 1 && packagingWords.Has(w[0]) {
		w = w[1:]
	}
	return w
}

// candidateNames returns the names that the words before a version may be. In "Starting Titanium SDK",
// nothing marks where the name starts.
func candidateNames(name string) (names [][]string) {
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
		if len(w) == 0 || (len(names) > 0 && (platformWords.Has(w[0]) || moduleWords.Has(w[0]))) {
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
	if m.startupLine != "" && slices.Contains(words(m.startupLine), product[0]) {
		best = related
	}
	for i, name := range m.names {
		// The last candidate is one word, such as "nova-compute".
		isPackage := m.packaged || i == len(m.names)-1
		shared := min(len(name), len(product))
		if !slices.Equal(name[:shared], product[:shared]) {
			continue
		}
		switch more := name[shared:]; {
		case len(name) < len(product): // "OpenShift", of "OpenShift Container Platform"
			if !platformWords.Has(name[0]) {
				best = related
			}
		case len(more) == 0, m.packaged && len(more) == 1 && moduleWords.Has(more[0]):
			return same
		case isPackage && (m.distributor() != "" || !slices.ContainsFunc(more, addOnWords.HasFold)), len(more) == 1 && moduleWords.Has(more[0]):
			best = related
		}
	}
	return best
}
