package store

import (
	"cmp"
	"slices"
	"time"
)

// thread is a report's comments while others are merged into them. It is indexed, so that the
// cost of an entry does not grow with the thread, and a file of single comments is merged in linear time.
type thread struct {
	comments []Comment
	byWords  map[string][]int
	// dated has the words of each comment with its time.
	dated map[datedWords]bool
	// bySecond and byOpening hold the comments that isSameComment may take for another.
	bySecond  map[int64][]int
	byOpening map[openingKey][]int
	// stored counts the comments that it began with.
	stored int
}

type datedWords struct {
	words  string
	second int64
}

// openingKey is what two renderings of a comment share when their time zones differ.
type openingKey struct {
	opening      string
	day, quarter int64
}

func openingKeyOf(c Comment) openingKey {
	const day = 24 * 60 * 60
	text := words(c.Body)
	return openingKey{text[:min(len(text), opening)], c.Created.Unix() / day, int64(c.Created.Minute() % 15)}
}

func newThread(comments []Comment) *thread {
	t := &thread{
		comments: slices.Clone(comments), stored: len(comments), byWords: map[string][]int{}, dated: map[datedWords]bool{},
		bySecond: map[int64][]int{}, byOpening: map[openingKey][]int{},
	}
	for i := range t.comments {
		t.index(i)
	}
	return t
}

func (t *thread) index(i int) {
	// Time cannot tell more comments than this apart anyway.
	const maxAlike = 50
	c := t.comments[i]
	text, second, key := words(c.Body), c.Created.Unix(), openingKeyOf(c)
	t.byWords[text], t.dated[datedWords{text, second}] = append(t.byWords[text], i), true
	if len(t.bySecond[second]) < maxAlike {
		t.bySecond[second] = append(t.bySecond[second], i)
	}
	if len(t.byOpening[key]) < maxAlike {
		t.byOpening[key] = append(t.byOpening[key], i)
	}
}

// merge adds the comments that the thread lacks, and reports whether it changed. If edits is set, an incoming
// comment replaces the text of its stored version. If alone is set, the comment came without the rest of its
// thread, which may have similar ones, so it must match a stored comment more closely.
func (t *thread) merge(incoming []Comment, edits, alone bool) (changed bool) {
	taken, passed := map[int]bool{}, map[string]int{}
	var unmatched []Comment
	for _, c := range incoming {
		if alone && t.dated[datedWords{words(c.Body), c.Created.Unix()}] {
			continue
		}
		i := t.withWords(c, passed, alone)
		if i < 0 {
			unmatched = append(unmatched, c)
			continue
		}
		stored := t.comments[i]
		stored.Author, stored.Created = cmp.Or(stored.Author, c.Author), cmp.Or(stored.Created, c.Created)
		taken[i], changed = true, t.set(i, stored) || changed
	}
	for _, c := range unmatched {
		i := t.earlierVersion(c, taken, alone)
		if i < 0 {
			i, t.comments, changed = len(t.comments), append(t.comments, c), true
			t.index(i)
		} else if stored := t.comments[i]; isTruncated(stored.Body, c.Body) || (edits && !isTruncated(c.Body, stored.Body)) {
			stored.Body = c.Body
			changed = t.set(i, stored) || changed
		}
		taken[i] = true
	}
	return changed
}

// withWords returns the next comment that has the words of c, or -1. passed counts those that the entry has used up.
func (t *thread) withWords(c Comment, passed map[string]int, alone bool) int {
	text := words(c.Body)
	same := t.byWords[text]
	if passed[text] == len(same) {
		return -1
	}
	passed[text]++
	i := same[passed[text]-1]
	if alone && !c.Created.IsZero() && !t.comments[i].Created.IsZero() {
		return -1 // people repeat themselves, so its time must tell which one it is
	}
	return i
}

// earlierVersion returns the comment that c is an edit or another rendering of, or -1.
func (t *thread) earlierVersion(c Comment, taken map[int]bool, alone bool) int {
	const days = int64(zoneSlack / (24 * time.Hour))
	candidates := slices.Clone(t.bySecond[c.Created.Unix()])
	key := openingKeyOf(c)
	for day := key.day - days; day <= key.day+days; day++ {
		candidates = append(candidates, t.byOpening[openingKey{key.opening, day, key.quarter}]...)
	}
	slices.Sort(candidates)
	candidates = slices.DeleteFunc(candidates, func(i int) bool {
		return taken[i] || !isSameComment(t.comments[i], c) || (alone && !t.matchesLoneComment(i, c))
	})
	if len(candidates) == 0 {
		return -1
	}
	return candidates[max(slices.IndexFunc(candidates, func(i int) bool { return sameWords(t.comments[i].Body, c.Body) }), 0)]
}

// matchesLoneComment reports whether a comment that came without its thread can be the one at index i. A bot's comments all
// start alike, so if the times differ, the other must be a previously stored comment with the same words.
func (t *thread) matchesLoneComment(i int, c Comment) bool {
	other := t.comments[i]
	if other.Created.Unix() == c.Created.Unix() {
		return opensAlike(other.Body, c.Body)
	}
	return i < t.stored && (sameWords(other.Body, c.Body) || isTruncated(other.Body, c.Body))
}

// set replaces a comment, and reports whether that changed it. Markup that differs is no change.
func (t *thread) set(i int, c Comment) bool {
	old := t.comments[i]
	if sameWords(old.Body, c.Body) {
		c.Body = old.Body
	}
	if c == old {
		return false
	}
	text := words(old.Body)
	t.byWords[text] = slices.DeleteFunc(t.byWords[text], func(other int) bool { return other == i })
	delete(t.dated, datedWords{text, old.Created.Unix()})
	t.comments[i] = c
	t.index(i)
	return true
}

// sorted returns the comments, by time if some were added and all have one.
func (t *thread) sorted() []Comment {
	all := append([]Comment{}, t.comments...)
	if len(all) > t.stored && !slices.ContainsFunc(all, func(c Comment) bool { return c.Created.IsZero() }) {
		slices.SortStableFunc(all, func(a, b Comment) int { return a.Created.Compare(b.Created) })
	}
	return all
}

// opening is how many letters of two comments are compared.
const opening = 20

func opensAlike(a, b string) bool {
	x, y := words(a), words(b)
	n := min(len(x), len(y), opening)
	return x[:n] == y[:n]
}

// isSameComment recognises a comment that was edited, or rendered by another format.
func isSameComment(a, b Comment) bool {
	if a.Created.IsZero() || b.Created.IsZero() {
		return false
	}
	if a.Created.Unix() == b.Created.Unix() && (a.Author == b.Author || a.Created.Second() != 0) {
		return true
	}
	// Without a time zone only the minute is sure to agree.
	return a.Created.Sub(b.Created).Abs() <= zoneSlack && a.Created.Minute()%15 == b.Created.Minute()%15 &&
		a.Created.Second()*b.Created.Second() == 0 && openingKeyOf(a).opening == openingKeyOf(b).opening
}
