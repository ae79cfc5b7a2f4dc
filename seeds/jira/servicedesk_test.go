package jira

import (
	"slices"
	"strings"
	"testing"

	"github.com/seenit-kb/seenit/seeds/record"
)

func TestExportedServiceRequestShowsOnlyPublicComments(t *testing.T) {
	t.Parallel()
	rest := func(projectType, mark string) record.Record {
		return readIssue(&record.Object{Data: []byte(`{"key":"APP-1","fields":{"summary":"a","project":{"projectTypeKey":"` + projectType +
			`"},"comment":{"comments":[{"body":"b"` + mark + `}]}}}`)})
	}
	xml := func(requestType string) record.Record {
		return slices.Collect(XML.Read(strings.NewReader(`<rss><item><key>APP-1</key><summary>a</summary><comments><comment>b</comment></comments>
			<customfields><customfield key="com.atlassian.servicedesk:vp-origin"><customfieldvalues><customfieldvalue>` + requestType +
			`</customfieldvalue></customfieldvalues></customfield></customfields></item></rss>`)))[0]
	}
	for name, c := range map[string]struct {
		record           record.Record
		private, noticed bool
	}{
		"public on Cloud":      {rest(serviceDesk, `,"jsdPublic":true`), false, false},
		"internal on Cloud":    {rest(serviceDesk, `,"jsdPublic":false`), true, false},
		"no property":          {rest(serviceDesk, `,"properties":[]`), false, false},
		"internal by property": {rest(serviceDesk, `,"properties":[{"key":"sd.public.comment","value":{"internal":"true"}}]`), true, false},
		"unmarked":             {rest(serviceDesk, ""), true, true},
		"software project":     {rest("software", ""), false, false},
		"XML of a request":     {xml("Get help"), true, true},
		"XML of another issue": {xml(" "), false, false},
	} {
		if r := c.record; len(r.Report.Comments) != 1 || (r.DropPrivate() == 1) != c.private || (r.Notice != "") != c.noticed {
			t.Errorf("%s: got %+v", name, c.record)
		}
	}
}
