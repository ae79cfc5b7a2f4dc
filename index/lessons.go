package index

import (
	"context"
	"slices"
	"time"

	"github.com/seenit-kb/seenit/index/rules"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/redact"
)

// lessons is all that people have taught and not taken back, arranged for
// answering. It is never changed once it is made.
type lessons struct {
	lessonsVersion
	notes map[store.Num]*store.Note
	// originals and duplicates hold the links that people confirmed, and distinct the pairs that they rejected.
	originals  map[store.Num]store.Key
	duplicates map[store.Key][]store.Num
	distinct   map[[2]store.Key]bool
	// corrections and hints are by today's signatures.
	corrections map[string][]lesson
	hints       map[string]hint
	// successors leads from an example's signature to what today's extractor makes of it.
	successors map[string]string
	// matcher holds the rules. Its hits index ruled.
	matcher *rules.Set
	ruled   []lesson
	// redactor has the operator's patterns. They are read with the lessons, which spares each paste a query.
	redactor *redact.Redactor
}

// lessonsVersion tells when lessons are stale. Successors are complete only once the index is ready.
type lessonsVersion struct {
	taught int64
	ready  bool
}

// lesson is an edit with its report.
type lesson struct {
	num store.Num
	key store.Key
	*store.Edit
}

// hint is one example of a hint.
type hint struct {
	lesson
	example *store.Example
}

// currentLessons returns what is taught now, by any process.
func (ix *Index) currentLessons(ctx context.Context) (*lessons, error) {
	now := lessonsVersion{ready: ix.Ready()}
	var err error
	if now.taught, err = ix.store.TimesTaught(ctx); err != nil {
		return nil, err
	}
	ix.learning.Lock()
	defer ix.learning.Unlock()
	if ix.learnt == nil || ix.learnt.taught < now.taught || ix.learnt.ready != now.ready {
		learnt, err := ix.learn(ctx, now)
		if err != nil {
			return nil, err
		}
		ix.learnt = learnt
	}
	return ix.learnt, nil
}

func (ix *Index) learn(ctx context.Context, version lessonsVersion) (*lessons, error) {
	taught, err := ix.store.Histories(ctx)
	if err != nil {
		return nil, err
	}
	l := &lessons{
		lessonsVersion: version, notes: map[store.Num]*store.Note{}, originals: map[store.Num]store.Key{},
		duplicates: map[store.Key][]store.Num{}, distinct: map[[2]store.Key]bool{},
		corrections: map[string][]lesson{}, hints: map[string]hint{}, successors: map[string]string{},
	}
	if l.redactor, err = ix.store.Redactor(ctx); err != nil {
		return nil, err
	}
	var all []store.Rule
	for _, t := range taught {
		inForce := t.History.InForce()
		for i := range inForce {
			one := lesson{t.Num, t.Key, &inForce[i]}
			if err := l.add(ctx, ix.store, one); err != nil {
				return nil, err
			}
			if rule, ok := ruleOf(one.Lesson); ok {
				all, l.ruled = append(all, rule), append(l.ruled, one)
			}
		}
	}
	l.matcher = rules.Compile(all)
	return l, nil
}

// ruleOf returns a lesson's rule. Lines that were picked as a cause have one too,
// since extraction may pass over them.
func ruleOf(l store.Lesson) (store.Rule, bool) {
	switch {
	case l.Rule != nil:
		return *l.Rule, true
	case l.Hint != nil && l.Hint.Kind == store.Cause:
		return ProposeRule(l.Hint.Examples[0])
	}
	return store.Rule{}, false
}

func (l *lessons) add(ctx context.Context, s *store.Store, one lesson) error {
	switch {
	case one.Note != nil:
		l.notes[one.num] = one.Note
	case one.Link != nil && one.Link.Duplicate:
		original := one.Link.Target(one.key)
		l.originals[one.num], l.duplicates[original] = original, append(l.duplicates[original], one.num)
	case one.Link != nil:
		other := one.Link.Target(one.key)
		l.distinct[[2]store.Key{one.key, other}], l.distinct[[2]store.Key{other, one.key}] = true, true
	case one.Correction != nil:
		signatures, err := l.signaturesOf(ctx, s, &one.Correction.Example)
		for _, id := range signatures {
			// One made under another extractor has another subject, so the history has not replaced it.
			others := slices.DeleteFunc(l.corrections[id], func(earlier lesson) bool { return earlier.num == one.num })
			l.corrections[id] = append(others, one)
		}
		return err
	case one.Hint != nil:
		return l.addHint(ctx, s, one)
	}
	return nil
}

func (l *lessons) addHint(ctx context.Context, s *store.Store, one lesson) error {
	for i := range one.Hint.Examples {
		signatures, err := l.signaturesOf(ctx, s, &one.Hint.Examples[i])
		if err != nil {
			return err
		}
		for _, id := range signatures {
			// What was said of one failure stands above what was said of a whole run.
			if _, said := l.hints[id]; !said || one.Hint.Kind != store.GreenRun {
				l.hints[id] = hint{one, &one.Hint.Examples[i]}
			}
		}
	}
	return nil
}

// signaturesOf returns the signatures that an example may have today.
func (l *lessons) signaturesOf(ctx context.Context, s *store.Store, e *store.Example) ([]string, error) {
	signatures := []string{e.Signature}
	if e.Extractor == version {
		return signatures, nil
	}
	successor, _, err := s.Successor(ctx, e.Signature)
	if err != nil {
		return nil, err
	}
	failures, err := signature.Within(ctx, e.Excerpt, 1, len(e.Excerpt))
	if signatures = append(signatures, successor); len(failures) > 0 && failures[0].Signature != e.Signature {
		signatures, l.successors[e.Signature] = append(signatures, failures[0].Signature), failures[0].Signature
	}
	return slices.Compact(signatures), err
}

// harmless reports whether a failure is noise. Saying which issue it is overrides
// any green run, and a mark that was made earlier.
func (l *lessons) harmless(signature string) bool {
	h, ok := l.hints[signature]
	if !ok || h.Hint.Kind == store.Cause {
		return false
	}
	return !l.confirmed(signature) || (h.Hint.Kind == store.Noise && h.Time.After(l.confirmedAt(signature)))
}

func (l *lessons) isCause(f signature.Failure) bool {
	h, ok := l.hints[f.Signature]
	return ok && h.Hint.Kind == store.Cause
}

func (l *lessons) confirmed(signature string) bool {
	return slices.ContainsFunc(l.corrections[signature], func(c lesson) bool { return c.Correction.Same })
}

// confirmedAt returns when someone last said which issue a failure is.
func (l *lessons) confirmedAt(signature string) (last time.Time) {
	for _, c := range l.corrections[signature] {
		if c.Correction.Same && c.Time.After(last) {
			last = c.Time
		}
	}
	return last
}

// originalOf returns the report that a person, or else the tracker, calls a report's original.
func (l *lessons) originalOf(b *store.Brief) (store.Key, bool) {
	if original, ok := l.originals[b.Num]; ok {
		return original, true
	}
	return store.Key{Tracker: b.Tracker, ID: b.DuplicateOf}, b.DuplicateOf != ""
}
