package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/seenit-kb/seenit/store"
)

const (
	get    = http.MethodGet
	post   = http.MethodPost
	put    = http.MethodPut
	remove = http.MethodDelete

	anyone = store.Nobody
	guest  = store.Guest
	reader = store.Reader
	editor = store.Editor
	admin  = store.Admin

	report    = "/reports/:tracker/:id"
	tracker   = "/trackers/:tracker"
	apiPrefix = "/api/v1"
)

// route is one thing that the server does. One for GET answers HEAD too.
type route struct {
	method, path string
	// needs is the least role that may.
	needs  store.Role
	handle echo.HandlerFunc
}

func (s *Server) pageRoutes() []route {
	return []route{
		{get, "/", guest, s.homePage},
		{get, "/match", guest, s.matchLinkPage},
		{post, "/match", guest, s.matchPage},
		{post, "/seed", editor, s.seedPage},

		{post, "/answer", guest, s.answerAgain},
		{post, "/answer/correct", editor, s.correctPage},
		{post, "/answer/link", editor, s.linkPage},
		{post, "/answer/record", editor, s.recordPage},
		{post, "/answer/hint", editor, s.hintPage},
		{post, "/answer/green", editor, s.greenRunPage},
		{post, "/answer/rule", editor, s.ruleFromAnswerPage},
		{post, "/answer/undo", editor, s.undoFromAnswerPage},
		{post, "/answer/share", reader, s.sharePage},
		{get, "/pastes/:id", guest, s.pastePage},
		{get, "/pastes/:id/delete", reader, s.confirmDeletePaste},
		{post, "/pastes/:id/delete", reader, s.deletePaste},

		{get, "/search", guest, s.searchPage},
		{get, "/signatures", guest, s.signaturesPage},
		{get, "/signatures/:id", guest, s.signaturePage},
		{post, "/signatures/:id/noise", editor, s.noisePage},
		{get, "/duplicates", guest, s.duplicatesPage},
		{post, "/duplicates", editor, s.settlePairPage},

		{get, report, guest, s.reportPage},
		{get, report + "/note", editor, s.notePage},
		{post, report + "/note", editor, s.saveNotePage},
		{get, report + "/rule", editor, s.rulePage},
		{post, report + "/rule", editor, s.submitRulePage},
		{post, report + "/history/:edit/undo", editor, s.undoPage},
		{get, report + "/delete", admin, s.confirmDelete},
		{post, report + "/delete", admin, s.deleteReport},
		{get, tracker, admin, s.trackerPage},
		{post, tracker + "/site", admin, s.setSitePage},
		{post, tracker + "/rename", admin, s.renameTrackerPage},
		{get, tracker + "/delete", admin, s.confirmDelete},
		{post, tracker + "/delete", admin, s.deleteTracker},
		{get, "/deleted", admin, s.deletedPage},
		{post, "/deleted", admin, s.changeDeletedPage},

		{get, "/imports", editor, s.importsPage},
		{post, "/imports", editor, s.startImportPage},
		{get, "/imports/:id", editor, s.importPage},

		{get, "/links", guest, linksPage},
		{get, "/lookup", guest, s.lookupPage},
		{post, "/lookup", reader, s.fetchPage},
		{get, report + "/badge.svg", anyone, s.reportBadge},
		{get, "/signatures/:id/badge.svg", anyone, s.signatureBadge},
		{get, "/sources", admin, s.sourcesPage},
		{post, "/sources", admin, s.addSourcePage},
		{get, "/sources/:name", admin, s.sourcePage},
		{post, "/sources/:name", admin, s.changeSourcePage},
		{post, "/hooks/:name", anyone, s.webhook},

		{get, "/signin", anyone, s.signInPage},
		{post, "/signin", anyone, s.signIn},
		{get, "/signin/oidc", anyone, s.leaveForProvider},
		{get, callbackPath, anyone, s.returnFromProvider},
		{get, "/welcome/:secret", anyone, s.welcomePage},
		{post, "/welcome/:secret", anyone, s.welcomePage},
		{post, "/signout", anyone, s.signOut},
		{get, "/account", reader, inPerson(s.accountPage)},
		{post, "/account/password", reader, inPerson(s.changePassword)},
		{post, "/account/tokens", reader, inPerson(s.addToken)},
		{post, "/account/tokens/:id/revoke", reader, inPerson(s.revokeToken)},
		{get, "/people", admin, inPerson(s.peoplePage)},
		{post, "/people", admin, inPerson(s.addPerson)},
		{post, "/people/:name", admin, inPerson(s.changePerson)},

		{get, "/metrics", reader, s.metrics.serve},
	}
}

// apiRoutes have their paths below apiPrefix.
func (s *Server) apiRoutes() []route {
	return []route{
		{get, "/openapi.json", guest, openAPI},
		{get, "/me", guest, meAPI},
		{post, "/match", guest, s.matchAPI},
		{post, "/match/batch", guest, s.batchAPI},
		{post, "/corrections", editor, s.correctAPI},
		{post, "/hints", editor, s.hintAPI},
		{post, "/rules/propose", editor, s.proposeRuleAPI},
		{post, "/pastes", reader, s.savePasteAPI},
		{get, "/pastes/:id", guest, s.pasteAPI},
		{remove, "/pastes/:id", reader, s.deletePaste},

		{get, "/search", guest, s.searchAPI},
		{get, "/signatures", guest, s.signaturesAPI},
		{get, "/signatures/:id", guest, s.signatureAPI},
		{get, "/duplicates", guest, s.duplicatesAPI},

		{get, report, guest, s.reportAPI},
		{remove, report, admin, s.deleteReport},
		{get, report + "/relatives", guest, s.relativesAPI},
		{put, report + "/note", editor, s.saveNoteAPI},
		{remove, report + "/note", editor, s.removeNoteAPI},
		{post, report + "/rules", editor, s.saveRuleAPI},
		{post, report + "/rules/preview", editor, s.previewRuleAPI},
		{put, report + "/rules/:rule", editor, s.saveRuleAPI},
		{remove, report + "/rules/:rule", editor, s.removeRuleAPI},
		{post, report + "/links", editor, s.linkAPI},
		{get, report + "/history", guest, s.historyAPI},
		{post, report + "/history/:edit/undo", editor, s.undoAPI},
		{post, report + "/undelete", admin, s.undeleteAPI},
		{get, tracker, admin, s.trackerAPI},
		{put, tracker + "/site", admin, s.setSiteAPI},
		{post, tracker + "/rename", admin, s.renameTrackerAPI},
		{remove, tracker, admin, s.deleteTracker},
		{post, tracker + "/undelete", admin, s.undeleteAPI},
		{get, "/deleted", admin, s.deletedAPI},

		{get, "/imports", editor, s.importsAPI},
		{post, "/imports", editor, s.startImportAPI},
		{get, "/imports/:id", editor, s.importAPI},
		{post, "/seed", editor, s.seedAPI},
		{post, "/check", admin, s.checkAPI},

		{get, "/lookup", guest, s.lookupAPI},
		{get, "/sources", admin, s.sourcesAPI},
		{get, "/sources/:name", admin, s.sourceAPI},
		{post, "/sources/:name/sync", admin, s.syncAPI},
	}
}

// probeRoutes tell nothing, so they neither ask who is there nor count against the rate limit.
func (s *Server) probeRoutes() []route {
	return []route{
		{get, "/static/:name", anyone, asset},
		{get, "/healthz", anyone, func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }},
		{get, "/readyz", anyone, s.ready},
	}
}

func (s *Server) register() {
	add := func(r route, guards ...echo.MiddlewareFunc) {
		if s.echo.Add(r.method, r.path, r.handle, guards...); r.method == get {
			s.echo.HEAD(r.path, r.handle, guards...)
		}
	}
	for _, r := range s.probeRoutes() {
		add(r)
	}
	for _, r := range s.pageRoutes() {
		add(r, s.admit(r.needs))
	}
	for _, r := range s.apiRoutes() {
		r.path = apiPrefix + r.path
		add(r, s.admit(r.needs))
	}
}
