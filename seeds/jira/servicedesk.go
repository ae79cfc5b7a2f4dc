package jira

import "slices"

const (
	// serviceDesk is the type of Jira Service Management's projects.
	serviceDesk = "service_desk"
	// visibilityProperty says whether a comment there is internal. Without it, customers see the comment.
	visibilityProperty = "sd.public.comment"
)

type project struct {
	Type string `json:"projectTypeKey"`
}

// mayHaveCustomers reports whether a project may be a service desk, as one of a missing or unknown type may.
func (p project) mayHaveCustomers() bool {
	return !slices.Contains([]string{"software", "business", "product_discovery"}, p.Type)
}

// customField is one of the XML export, which does not give the project's type.
type customField struct {
	Key    string `xml:"key,attr"`
	Values []word `xml:"customfieldvalues>customfieldvalue"`
}

// isRequestType reports whether the field shows its issue to be a customer's request.
func (f customField) isRequestType() bool {
	return f.Key == "com.atlassian.servicedesk:vp-origin" && len(words(f.Values)) > 0
}

func unmarkedNotice(key string) string {
	return "the export does not say which comments of the service request " + key + " are internal, so all count as private: a source can tell them apart"
}
