package taught

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/seenit-kb/seenit/index/analysis"
	"github.com/seenit-kb/seenit/index/extract"
	"github.com/seenit-kb/seenit/index/lex"
	"github.com/seenit-kb/seenit/index/signature"
	"github.com/seenit-kb/seenit/store"
)

// signaturesOf returns the signatures that an example on a report may have under the current extractor.
//
// One old signature may have become several, so the best witness is asked first: the report itself if
// it has the failure, then the example's own lines, and last the other reports, if they agree.
func (v *View) signaturesOf(ctx context.Context, s *store.Store, report store.Num, e *store.Example) ([]string, error) {
	signatures := []string{e.Signature}
	if e.Extractor == analysis.Version {
		return signatures, nil
	}
	byReport, err := s.SuccessorsByReport(ctx, e.Signature)
	if err != nil {
		return nil, err
	}
	failures, err := extract.Within(ctx, e.Excerpt, 1, len(e.Excerpt))
	if err != nil {
		return nil, err
	}
	for i := range failures {
		signatures = append(signatures, failures[i].Signature)
	}
	isReadAnew := len(failures) > 0 && !slices.Contains(signatures[1:], e.Signature)
	if isReadAnew {
		v.successors[e.Signature] = failures[0].Signature
	}
	// A recorded issue holds only the example's lines, and so tells nothing more.
	if own, ok := byReport[report]; ok && !slices.Contains(signatures, own) {
		return distinct(append(signatures, own)), nil
	}
	if len(failures) > 0 {
		v.addWrapper(e, &failures[0])
	}
	isWhole := !strings.Contains(e.Excerpt, "…")
	if others := distinct(slices.Collect(maps.Values(byReport))); len(others) == 1 && (!isReadAnew || !isWhole) {
		signatures = append(signatures, others[0])
	}
	return distinct(signatures), nil
}

func distinct(signatures []string) []string {
	slices.Sort(signatures)
	return slices.Compact(signatures)
}

// wrapper is an older example. Its lines end where the extractor of the time stopped
// reading, which may be before the reason that now gives the failure its signature.
type wrapper struct {
	// taught is the signature that it was taught under, and now is that of its lines alone.
	taught, now string
	frames      []string
	// isGroup is set for an exception that only holds others, which have frames of their own.
	isGroup bool
	// firstLine and message are as lineKey gives them.
	firstLine, message string
}

func (v *View) addWrapper(e *store.Example, now *signature.Failure) {
	lines := excerptLines(e.Excerpt)
	last := lineKey(lines[len(lines)-1])
	v.wrappers[last] = append(v.wrappers[last], wrapper{
		taught: e.Signature, now: now.Signature, frames: now.KeyFrames(), isGroup: lex.HasAnySuffix(now.Kind, "ExceptionGroup", "AggregateError"),
		firstLine: lineKey(lines[0]), message: lineKey(e.Template),
	})
}

func excerptLines(excerpt string) []string { return strings.Split(strings.TrimSpace(excerpt), "\n") }

// lineKey is the same for a line in every run.
func lineKey(line string) string { return strings.Join(signature.Words(line), " ") }

// Inherit returns a view in which some failures also have what was taught about their wrappers
// under an older extractor. If that is nothing, it returns v.
func (v *View) Inherit(ctx context.Context, failures []signature.Failure) (*View, error) {
	if len(v.wrappers) == 0 {
		return v, nil
	}
	inherited := v
	for i := range failures {
		w, err := v.wrapperOf(ctx, &failures[i])
		if err != nil {
			return nil, err
		}
		if w == nil {
			continue
		}
		if inherited == v {
			inherited = new(*v)
			inherited.corrections, inherited.hints, inherited.harmless = maps.Clone(v.corrections), maps.Clone(v.hints), map[string]bool{}
		}
		inherited.passOnCorrections(w.taught, failures[i].Signature)
		if len(w.frames) > 0 || len(failures[i].Frames) == 0 { // a stack trace is never dropped because its message is noise
			inherited.passOnHint(w.taught, failures[i].Signature)
		}
	}
	if inherited != v {
		inherited.findHarmless()
	}
	return inherited, nil
}

// wrapperOf returns the older example that a failure is, if its later lines are left out. It may return nil.
func (v *View) wrapperOf(ctx context.Context, f *signature.Failure) (*wrapper, error) {
	lines := excerptLines(f.Excerpt)
	for last, line := range lines {
		candidates := v.wrappers[lineKey(line)]
		for i := range candidates {
			w := &candidates[i]
			switch {
			case w.now == f.Signature:
				continue
			case w.isMessageOf(f):
				return w, nil
			case !w.mayWrap(f, lines[0]):
				continue
			}
			shorter, err := extract.Within(ctx, f.Excerpt, 1, last+1)
			if err != nil || (len(shorter) > 0 && shorter[0].Signature == w.now) {
				return w, err
			}
		}
	}
	return nil, nil
}

// isMessageOf reports whether the example was a failure's message, whose frames or kind were not read at the time.
func (w *wrapper) isMessageOf(f *signature.Failure) bool {
	const minWords = 3
	return len(w.frames) == 0 && len(f.Words()) >= minWords && strings.HasSuffix(" "+w.message, " "+strings.Join(f.Words(), " "))
}

// mayWrap rules out a failure that only shows the example, as a failed test shows its output or a trace the exception that it handled.
func (w *wrapper) mayWrap(f *signature.Failure, firstLine string) bool {
	return w.isGroup || (slices.Equal(w.frames, f.KeyFrames()) && (len(w.frames) > 0 || w.firstLine == lineKey(firstLine)))
}

// passOnHint gives a signature the hint of another, unless it has its own.
func (v *View) passOnHint(from, to string) {
	if _, hinted := v.hints[to]; !hinted && v.hints[from].Example != nil {
		v.hints[to] = v.hints[from]
	}
}

// passOnCorrections gives a signature the corrections of another, except on the reports on which it has its own.
func (v *View) passOnCorrections(from, to string) {
	own := v.corrections[to]
	older := slices.DeleteFunc(slices.Clone(v.corrections[from]), func(c Entry) bool {
		return slices.ContainsFunc(own, func(later Entry) bool { return later.Num == c.Num })
	})
	v.corrections[to] = append(older, own...)
}
