package seeds

import (
	"context"
	"errors"
	"time"

	"github.com/seenit-kb/seenit/seeds/record"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/lists"
)

// ingestion collects what a batch of fetch results changes in the store.
type ingestion struct {
	*pull
	// verified is set once verifyVanished has found that vanished bugs are really gone.
	verified bool
	// since, if set, leaves out the bugs that have been checked since then.
	since time.Time

	entries   []entry
	withdrawn []store.Key
	synced    []store.Synced
	watched   []store.Watched
	fetches   []store.PendingFetch
}

// ingest stores fetch results. A bug that the tracker marks as private is withdrawn, and one that has vanished waits for verifyVanished.
func (p *pull) ingest(ctx context.Context, batch []fetchResult) error {
	return (&ingestion{pull: p}).run(ctx, batch)
}

func (in *ingestion) run(ctx context.Context, batch []fetchResult) error {
	if err := in.followSource(ctx); err != nil {
		return err
	}
	known, err := in.store.WatchedAmong(ctx, in.source, lists.Map(batch, func(r fetchResult) string { return r.ID }))
	if err != nil {
		return err
	}
	for i, before := range known {
		if !in.since.IsZero() && !before.Checked.Before(in.since) {
			continue
		}
		if err := in.add(ctx, &batch[i], before); err != nil {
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

// save writes the bugs' states after the reports, so that after a crash the bugs are fetched again.
func (in *ingestion) save(ctx context.Context) error {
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

func (in *ingestion) add(ctx context.Context, r *fetchResult, before store.Watched) (err error) {
	w := before
	w.Tried, w.Checked, w.Problem = time.Now(), time.Now(), ""
	switch {
	case before.Deleted:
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
		in.vanished = append(in.vanished, w.ID)
	}
	if w.State != store.BugGone || before.State != store.BugUnknown || before.Problem != "" {
		in.watched = append(in.watched, w)
	}
	return err
}

// addHidden records a bug that is missing, or that the tracker marks as private.
func (in *ingestion) addHidden(ctx context.Context, w *store.Watched, private bool) error {
	wasKept := w.IsKept()
	w.State = store.BugGone
	report, err := in.ownReport(ctx, w.ID)
	if err != nil || report == nil || (!private && !wasKept && !report.ofProject) {
		return err
	}
	siblings, err := in.siblingsWith(ctx, w.ID, private)
	switch {
	case err != nil:
		return err
	case len(siblings) > 0:
		for i := 0; wasKept && i < len(siblings); i++ {
			in.fetches = append(in.fetches, store.PendingFetch{Source: siblings[i], ID: w.ID})
		}
	case private:
		in.withdrawn = append(in.withdrawn, in.key(w.ID))
	case in.verified:
		in.withdrawn, w.Lost = append(in.withdrawn, in.key(w.ID)), w.Tried
	default:
		w.State = store.BugMissing
	}
	return nil
}

// addVisible records a bug that could be read. Its thread replaces the stored one.
func (in *ingestion) addVisible(ctx context.Context, w *store.Watched, records []record.Record) error {
	bug := &records[0]
	// A sibling that syncs private comments has more of the thread, which this source must not remove.
	var privateSiblings []string
	if !in.source.Private {
		var err error
		privateSiblings, err = in.siblingsWith(ctx, w.ID, true)
		if err != nil {
			return err
		}
	}
	w.State, w.Threaded = store.BugVisible, len(bug.Report.Comments) > 0 || bug.Answered
	if !w.Threaded && len(privateSiblings) == 0 {
		stored, err := in.ownReport(ctx, w.ID)
		switch {
		case err != nil:
			return err
		case stored == nil || (!stored.hasComments && (!stored.hasBody || bug.Report.Body != "")):
		case in.verified:
			w.Lost = w.Tried
		default:
			w.State, w.Threaded = store.BugEmptied, true
		}
	}
	bug.AllComments = w.State == store.BugVisible && len(privateSiblings) == 0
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
