package seeds

import (
	"context"
	"errors"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
)

// intake is what a batch of readings changes in the store.
type intake struct {
	*pull
	// trusted is set once the tracker has shown that it can be believed about what has vanished.
	trusted bool

	entries   []entry
	withdrawn []store.Key
	synced    []store.Synced
	watched   []store.Watched
	fetches   []store.PendingFetch
}

// take stores readings. A bug that the tracker marks as private is withdrawn, and one that has vanished waits for settle.
func (p *pull) take(ctx context.Context, batch []reading) error {
	return (&intake{pull: p}).run(ctx, batch)
}

func (in *intake) run(ctx context.Context, batch []reading) error {
	if err := in.followSource(ctx); err != nil {
		return err
	}
	for i := range batch {
		if err := in.add(ctx, &batch[i]); err != nil {
			return err
		}
	}
	return in.save(ctx)
}

// followSource keeps a long run in step with what an admin does meanwhile. It takes up the tracker's
// new name, and fails if the source was removed or its tracker deleted.
func (p *pull) followSource(ctx context.Context) error {
	src, err := p.store.Source(ctx, p.source.Name)
	if err != nil {
		return err
	}
	p.source.Tracker, p.options.Tracker = src.Tracker, src.Tracker
	return checkUndeleted(ctx, p.store, p.source)
}

// save writes the bugs' states after the reports, so that a crash has them read again.
func (in *intake) save(ctx context.Context) error {
	withdrawn, err := in.store.Withdraw(ctx, in.withdrawn)
	if err != nil {
		return err
	}
	in.source.Progress.Withdrawn += withdrawn
	if len(in.entries) > 0 {
		if err := in.put(ctx, in.entries); err != nil {
			return err
		}
	}
	if problems := in.Status().Problems; len(problems) > 0 {
		in.source.Progress.Problems = problems
	}
	if len(in.synced) > 0 {
		err = in.store.SaveSynced(ctx, in.synced)
	}
	for _, fetch := range in.fetches {
		err = errors.Join(err, in.store.AddPendingFetch(ctx, fetch.Source, fetch.ID))
	}
	if err != nil {
		return err
	}
	return in.store.SaveWatched(ctx, in.source.Name, in.watched)
}

func (in *intake) add(ctx context.Context, r *reading) error {
	before, err := in.store.Watched(ctx, in.source.Name, r.ID)
	if err != nil {
		return err
	}
	deleted, err := in.store.IsDeleted(ctx, in.key(r.ID))
	if err != nil {
		return err
	}
	w := before
	w.Tried, w.Checked, w.Problem = time.Now(), time.Now(), ""
	switch {
	case deleted:
		w.State = store.BugGone
	case r.isMissing():
		err = in.addHidden(ctx, &w, false)
	case r.err != nil:
		w.Problem = r.err.Error()
		if !r.listed {
			w.Checked = before.Checked
		}
	case r.Records[0].Private && !in.source.Private:
		in.synced = append(in.synced, store.Synced{Key: in.key(r.ID), Source: in.source.Name, Private: true})
		err = in.addHidden(ctx, &w, true)
	default:
		err = in.addVisible(ctx, &w, r.Records)
	}
	if w.IsInDoubt() && w.Problem == "" {
		in.doubts = append(in.doubts, w.ID)
	}
	if w.State != store.BugGone || before.State != store.BugUnknown || before.Problem != "" {
		in.watched = append(in.watched, w)
	}
	return err
}

// addHidden enters a bug that is missing or, if the tracker says so, private.
func (in *intake) addHidden(ctx context.Context, w *store.Watched, private bool) error {
	wasKept := w.IsKept()
	w.State = store.BugGone
	report, err := in.ownReport(ctx, w.ID)
	if err != nil || report == nil || (!private && !wasKept && !in.isOfProject(report)) {
		return err
	}
	keepers, err := in.keepers(ctx, w.ID, private)
	switch {
	case err != nil:
		return err
	case len(keepers) > 0:
		for i := 0; wasKept && i < len(keepers); i++ {
			in.fetches = append(in.fetches, store.PendingFetch{Source: keepers[i], ID: w.ID})
		}
	case private:
		in.withdrawn = append(in.withdrawn, report.Key)
	case in.trusted:
		in.withdrawn, w.Lost = append(in.withdrawn, report.Key), w.Tried
	default:
		w.State = store.BugMissing
	}
	return nil
}

// addVisible enters a bug's records, whose thread replaces the stored one.
func (in *intake) addVisible(ctx context.Context, w *store.Watched, records []record.Record) error {
	bug := &records[0]
	// A source that takes what is private has more of the thread than this one.
	var fuller []string
	if !in.source.Private {
		var err error
		fuller, err = in.keepers(ctx, w.ID, true)
		if err != nil {
			return err
		}
	}
	w.State, w.Threaded = store.BugVisible, len(bug.Report.Comments) > 0 || bug.Answered
	if !w.Threaded && len(fuller) == 0 {
		stored, err := in.ownReport(ctx, w.ID)
		switch {
		case err != nil:
			return err
		case stored == nil || (len(stored.Comments) == 0 && (stored.Body == "" || bug.Report.Body != "")):
		case in.trusted:
			w.Lost = w.Tried
		default:
			w.State, w.Threaded = store.BugEmptied, true
		}
	}
	bug.AllComments = w.State == store.BugVisible && len(fuller) == 0
	bug.AllAttachments = bug.AllComments && in.source.Kind == "bugzilla" // no other client fetches them

	synced := store.Synced{Key: in.key(w.ID), Source: in.source.Name, Private: bug.Private}
	if in.source.ShouldAnswer(bug.Report.Created) {
		synced.Reply = store.ReplyDue
	}
	for _, r := range records {
		if r.Answered {
			synced.Reply = store.ReplyPosted
		}
		if !in.source.Private {
			r.DropPrivate()
		}
		if in.source.Private || !r.Private {
			in.entries = append(in.entries, entry{Record: r, file: "bug " + w.ID})
		}
	}
	in.synced = append(in.synced, synced)
	return nil
}
