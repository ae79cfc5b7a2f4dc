package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/index"
	"github.com/seenit-kb/seenit/index/batch"
	"github.com/seenit-kb/seenit/index/testrun"
	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/plaintext"
	"github.com/seenit-kb/seenit/views"
)

func (s *Server) batchAPI(c echo.Context) error {
	if mediaType(c) == echo.MIMEApplicationJSON {
		return s.answerEachAPI(c)
	}
	if mediaType(c) != echo.MIMEMultipartForm {
		return fmt.Errorf(`%w request: send a multipart form with a part named "file" for each log, or JSON with "logs"`, store.ErrInvalid)
	}
	q, err := queryQuestion(c)
	if err != nil {
		return err
	}
	form, err := openLogForm(c)
	if err != nil {
		return err
	}
	if form.part == nil {
		return fmt.Errorf(`%w request: the form has no part named "file"`, store.ErrInvalid)
	}
	batch, err := s.matchAll(c.Request().Context(), q, nil, form)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, batch)
}

// answerForm returns the page for the home page's form: one answer, or with several files or a test report, their groups.
func (s *Server) answerForm(c echo.Context) (templ.Component, error) {
	q, err := queryQuestion(c)
	if err != nil {
		return nil, err
	}
	form, err := openLogForm(c)
	if err != nil {
		return nil, err
	}
	logs, err := form.readFirst()
	if err != nil {
		return nil, err
	}
	isReport := func(log formLog) bool { return testrun.IsReport(c.Request().Context(), log.text) }
	if form.part != nil || slices.ContainsFunc(logs, isReport) {
		batch, err := s.matchAll(c.Request().Context(), q, logs, form)
		return views.Batch(batch, site(c).ReportURL), err
	}
	if q.Text, err = joinLogs(logs); err != nil {
		return nil, err
	}
	return s.answerView(c, q)
}

// matchAll asks q of the logs that were read, which it lets go of, and then of those left in the form.
func (s *Server) matchAll(ctx context.Context, q index.Question, read []formLog, form *logForm) (*batch.Result, error) {
	matcher := s.newLogMatcher(q, false)
	files := formFiles{batcher: batch.New(matcher.matchAll)}
	files.batcher.MaxLogs = maxBatchLogs
	for len(read) > 0 || form.part != nil {
		var log formLog
		var err error
		if len(read) > 0 {
			log, read[0], read = read[0], formLog{}, read[1:]
		} else if log, err = form.read(files.batcher.Held()); err != nil {
			return nil, err
		}
		began := time.Now()
		if err := files.add(ctx, &log); err != nil {
			return nil, err
		}
		form.body.due = form.body.due.Add(time.Since(began)) // it was not the sender who stalled
	}
	return files.finish(ctx)
}

// formFiles hands a form's files to a Batcher. Binary and empty ones are
// skipped if there is another to read, and are errors if there is not.
type formFiles struct {
	batcher  *batch.Batcher
	anyRead  bool
	unusable []unusableFile
}

type unusableFile struct {
	batch.SkippedFile
	cause string
}

func (f *formFiles) add(ctx context.Context, file *formLog) error {
	if file.isBlank() && !file.isFile {
		return nil
	}
	reason := batch.ReasonToSkip(file.name, file.text)
	switch {
	case errors.Is(file.err, plaintext.ErrBinary):
		f.unusable = append(f.unusable, unusableFile{batch.SkippedFile{File: file.name, Reason: batch.Binary}, problemOf(file.err).Detail})
	case file.err != nil:
		reply, err := refusalReply(file.err)
		if err != nil {
			return err
		}
		f.batcher.Refuse(file.name, reply.Error)
	case reason != "":
		f.unusable = append(f.unusable, unusableFile{batch.SkippedFile{File: file.name, Reason: reason}, "The file is " + string(reason) + "."})
	default:
		f.anyRead = true
		return f.batcher.Add(ctx, file.name, file.text)
	}
	return nil
}

func (f *formFiles) finish(ctx context.Context) (*batch.Result, error) {
	for _, file := range f.unusable {
		if f.anyRead {
			f.batcher.Skip(file.File, file.Reason)
		} else {
			f.batcher.Refuse(file.File, file.cause)
		}
	}
	return f.batcher.Finish(ctx)
}
