package main

import (
	"cmp"
	"strings"

	"github.com/spf13/pflag"

	"github.com/seenit-kb/seenit/store"
)

// fillOrigin fills the origin from the CI's environment, except where a flag was given, even as empty.
func (m *matchRun) fillOrigin(flags *pflag.FlagSet) {
	fill := func(flag string, field *string, value string) {
		if !flags.Changed(flag) {
			*field = cmp.Or(*field, value)
		}
	}
	own, ci := &m.question.Origin, ciOrigin(m.getenv)
	fill("job", &own.Job, ci.Job)
	fill("branch", &own.Branch, ci.Branch)
	fill("build-url", &own.BuildURL, ci.BuildURL)
}

func ciOrigin(env func(string) string) (o store.Origin) {
	switch {
	case env("GITHUB_ACTIONS") != "":
		o = store.Origin{Job: env("GITHUB_JOB"), Branch: cmp.Or(env("GITHUB_HEAD_REF"), env("GITHUB_REF_NAME"))}
		if server, repository, id := env("GITHUB_SERVER_URL"), env("GITHUB_REPOSITORY"), env("GITHUB_RUN_ID"); server != "" && repository != "" && id != "" {
			o.BuildURL = server + "/" + repository + "/actions/runs/" + id
		}
	case env("GITLAB_CI") != "":
		o = store.Origin{Job: env("CI_JOB_NAME"), Branch: env("CI_COMMIT_REF_NAME"), BuildURL: env("CI_JOB_URL")}
	case env("JENKINS_URL") != "", env("JENKINS_HOME") != "":
		branch := cmp.Or(env("CHANGE_BRANCH"), env("BRANCH_NAME"), strings.TrimPrefix(env("GIT_BRANCH"), "origin/"))
		o = store.Origin{Job: env("JOB_NAME"), Branch: branch, BuildURL: env("BUILD_URL")}
	}
	return o
}
