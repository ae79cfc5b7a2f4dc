// Package gitlab reads GitLab's REST responses and the NDJSON files of its project exports.
package gitlab

import (
	"slices"

	"github.com/seenit-kb/seenit/seeds/record"
)

const source = "gitlab"

// JSON are the shapes of issues and notes, and those that come with them and must not be taken for reports.
var JSON = []record.JSONFormat{
	{Recognises: isIssue, Read: readIssue},
	{Recognises: isNote, Read: record.Reader(readNote)},
	{Recognises: isMergeRequest, Read: skip("merge request")},
	{Recognises: isOtherPart, Read: skip("not an issue")},
}

// isIssue starts from "iid", which merge requests, milestones, epics and iterations have too.
func isIssue(o *record.Object) bool {
	switch {
	case !o.Has("iid") || !o.HasAny("title", "description") || isMergeRequest(o):
		return false
	case o.Has("group_id") && !o.Has("project_id"):
		return false
	default:
		return o.HasAny("confidential", "author", "author_id", "labels", "label_links", "notes") ||
			!o.HasAny("start_date", "due_date", "expired")
	}
}

func isNote(o *record.Object) bool { return o.Has("body", "noteable_type") }

func isMergeRequest(o *record.Object) bool {
	return o.Has("iid") && o.HasAny("source_branch", "target_branch")
}

// otherParts are fields that tell the rest of a project export, each beside the name of its file.
var otherParts = [][]string{
	{"iid", "title"},                           // milestones, epics and iterations
	{"title", "color"},                         // labels
	{"title", "file_name", "author_id"},        // snippets
	{"title", "vulnerability_finding"},         // vulnerabilities
	{"tag", "project_id", "released_at"},       // releases
	{"sha", "ref", "project_id", "before_sha"}, // ci_pipelines
	{"cron", "cron_timezone"},                  // pipeline_schedules
	{"note", "commit_id"},                      // commit_notes
	{"access_level", "source_type"},            // project_members
	{"project_id", "lists"},                    // boards
	{"project_id", "push_access_levels"},       // protected_branches
	{"project_id", "create_access_levels"},     // protected_tags
	{"project_id", "deploy_access_levels"},     // protected_environments
	{"link_url", "image_url"},                  // project_badges
	{"issues_access_level"},                    // project_feature
	{"group_runners_enabled"},                  // ci_cd_settings
	{"cadence", "keep_n"},                      // container_expiration_policy
	{"deploy_strategy"},                        // auto_devops
	{"commit_message_regex"},                   // push_rule
	{"visibility_level", "archived"},           // project
}

func isOtherPart(o *record.Object) bool {
	return !isIssue(o) && !isMergeRequest(o) && !o.Has("body") &&
		slices.ContainsFunc(otherParts, func(fields []string) bool { return o.Has(fields...) })
}

func skip(reason string) func(*record.Object) record.Record {
	return func(*record.Object) record.Record { return record.Record{Skip: reason} }
}
