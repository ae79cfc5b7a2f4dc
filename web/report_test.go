package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seenit-kb/seenit/store"
	"github.com/seenit-kb/seenit/store/storetest"
)

func TestPagesSayWhichDuplicateHasTheFix(t *testing.T) {
	t.Parallel()
	fixed, open := voucherReport(t), store.Report{Key: store.Key{Tracker: "shop", ID: "40"}, Title: "Prices are off", Status: "New"}
	s := newServer(t, Config{Policy: personal}, fixed, open)
	storetest.Teach(t, s.Store, fixed.Key, store.Annotation{Link: &store.Link{Original: open.Key, Duplicate: true}})
	storetest.Teach(t, s.Store, fixed.Key, store.Annotation{Note: &store.Note{Workaround: "Set the clock"}})
	onPage := []string{"Fixed by commit 1a2b3c4", `href="/reports/shop/41#part-1"`, "same bug: <a", "This report alone says: Still open", "The workaround is from"}
	inJSON := []string{`"outcome_from":{"tracker":"shop","id":"41"`, `"own_outcome":{"kind":"open"`, `"fields":["workaround"]`}
	wantPage(t, submit(t, s, "text", fixed.Body), http.StatusOK, onPage...)
	wantPage(t, send(t, s, get, "/reports/shop/40", ""), http.StatusOK, onPage...)
	wantPage(t, send(t, s, get, "/reports/shop/40/badge.svg", ""), http.StatusOK, "fixed")
	wantPage(t, send(t, s, post, "/api/v1/match", fixed.Body), http.StatusOK, inJSON...)
	wantPage(t, send(t, s, get, "/api/v1/reports/shop/40", ""), http.StatusOK, inJSON...)
}

func TestLongThreadIsCutOnItsPageAndWholeInTheAPI(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "handles several MB")
	r := voucherReport(t)
	chatter := slices.Repeat([]store.Comment{{Body: strings.Repeat("<>", 1000)}}, 600)
	r.Body, r.Comments = "It broke.", slices.Concat(chatter, []store.Comment{{Body: r.Body}, {Body: "Me too."}}, r.Comments, chatter)
	r.Comments = append(r.Comments, store.Comment{Body: "The last word."})
	s := newServer(t, Config{Policy: personal}, r)

	page := send(t, s, get, "/reports/shop/41", "")
	wantPage(t, page, http.StatusOK, "too long to show whole", "messages left out", "It broke.", `id="part-601-L`, `id="part-603"`, "The last word.")
	if strings.Contains(page.Body.String(), "Me too.") {
		t.Error("the middle of the thread is on the page")
	}
	var readers sync.WaitGroup
	for range 5 { // more than there are turns
		readers.Go(func() {
			var whole store.Report
			err := json.Unmarshal(send(t, s, get, "/api/v1/reports/shop/41", "").Body.Bytes(), &whole)
			if err != nil || len(whole.Comments) != len(r.Comments) {
				t.Errorf("got %d comments, %v", len(whole.Comments), err)
			}
		})
	}
	readers.Wait()
}
