package main

import (
	"github.com/seenit-kb/seenit/index/batch"
	"github.com/seenit-kb/seenit/views/digest"
	"github.com/seenit-kb/seenit/views/words"
)

func (t *terminal) namedAnswer(a *fileAnswer) {
	if a.IsTest() {
		t.line(0, bold, "==> "+a.String())
	}
	t.answer(a.Answer)
}

func (t *terminal) batch(b *batch.Result) {
	title, detail := digest.BatchHeadline(b)
	t.line(0, bold, title)
	t.line(0, plain, detail)
	for _, g := range b.Groups {
		t.blank()
		t.line(0, verdictStyle(g.Verdict), "["+string(g.Verdict)+"] "+words.Count(len(g.Logs), "log")+": "+g.Summary)
		t.names(g.Logs)
		if g.Match != nil {
			t.blank()
			t.best(g.Match)
		}
	}
	if len(b.NoFailure) > 0 {
		t.blank()
		t.line(0, bold, "No failure recognised")
		t.names(b.NoFailure)
	}
	if len(b.Errors) > 0 {
		t.blank()
		t.line(0, bold, "Not answered")
	}
	for _, e := range b.Errors {
		t.line(2, plain, "- "+e.String()+": "+e.Cause)
	}
}

func (t *terminal) skipped(files []batch.SkippedFile) {
	if len(files) > 0 {
		t.blank()
		t.line(0, bold, "Skipped")
	}
	for _, file := range files {
		t.line(2, plain, "- "+file.File+": "+string(file.Reason))
	}
}

func (t *terminal) names(names []batch.LogName) {
	for _, name := range names {
		t.line(2, plain, "- "+name.String())
	}
}
