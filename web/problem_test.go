package web

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store/storetest"
)

// impatient lets no read wait longer than a moment, as if the upload's grace were over.
type impatient struct{ http.ResponseWriter }

func (w impatient) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w impatient) SetReadDeadline(time.Time) error {
	return http.NewResponseController(w.ResponseWriter).SetReadDeadline(time.Now().Add(20 * time.Millisecond))
}

func TestStalledUploadIsATimeout(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal}, voucherReport(t))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(impatient{w}, r) }))
	defer server.Close()
	const form = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.log\"\r\n\r\nERROR no"
	for _, c := range []struct{ method, path, contentType, start string }{
		{post, apiPrefix + "/pastes", "text/plain", "ERROR no"},
		{post, apiPrefix + "/match", "text/plain", "ERROR no"},
		{post, apiPrefix + "/match/batch", "multipart/form-data; boundary=b", form},
		{post, apiPrefix + "/corrections", "application/json", `{"text": "ERROR`},
		{put, apiPrefix + voucherPath + "/note", "application/json", `{"fix": "Oil`},
		{post, voucherPath + "/note", "application/x-www-form-urlencoded", "fix=Oil"},
		{post, "/match", "multipart/form-data; boundary=b", form},
	} {
		stalled, never := io.Pipe()
		r, err := http.NewRequestWithContext(t.Context(), c.method, server.URL+c.path, io.MultiReader(strings.NewReader(c.start), stalled))
		storetest.Must(t, err)
		r.Header.Set("Content-Type", c.contentType)
		r.Header.Set("Accept", "text/html")
		reply, err := server.Client().Do(r)
		storetest.Must(t, err)
		body, err := io.ReadAll(reply.Body)
		storetest.Must(t, errors.Join(err, reply.Body.Close(), never.Close()))
		if reply.StatusCode != http.StatusRequestTimeout || !strings.Contains(string(body), "took too long") {
			t.Errorf("%s %s: got %d %.200s", c.method, c.path, reply.StatusCode, body)
		}
	}
}

func TestNoFailureLeavesA200(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal, Log: slog.New(slog.DiscardHandler)})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequestWithContext(ended, post, "http://127.0.0.1/api/v1/pastes", strings.NewReader(drawerLog)))
	wantPage(t, w, 499, "given up")

	s.echo.GET("/half", func(c echo.Context) error {
		return errors.Join(c.String(http.StatusOK, "the first half"), errors.New("the second is lost"))
	})
	server := httptest.NewServer(s)
	defer server.Close()
	r, err := http.NewRequestWithContext(t.Context(), get, server.URL+"/half", nil)
	storetest.Must(t, err)
	reply, err := server.Client().Do(r)
	if err == nil {
		defer reply.Body.Close()
		_, err = io.ReadAll(reply.Body)
	}
	if err == nil {
		t.Error("half a reply passed for a whole one")
	}
}

func TestNotReadyWithoutTheDatabase(t *testing.T) {
	t.Parallel()
	s := newServer(t, Config{Policy: personal})
	wantPage(t, send(t, s, get, "/readyz", ""), 200)
	s.health.store = storetest.Open(t, t.TempDir())
	storetest.Must(t, s.health.store.Close())
	wantPage(t, send(t, s, get, "/readyz", ""), 503, "database does not answer")
	wantPage(t, send(t, s, get, "/healthz", ""), 200)
}

func TestWaitingForAStoppedImportEnds(t *testing.T) {
	t.Parallel()
	stopped, stop := context.WithCancel(t.Context())
	stop()
	s := New(stopped, newServer(t, Config{Policy: personal}).Config)
	t.Cleanup(s.Wait)
	wantPage(t, api(t, s, post, "/imports?wait=true", `{"title": "Jam"}`), 503, "send it again")
}
