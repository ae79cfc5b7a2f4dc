package markup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seenit-kb/seenit/store/lists"
)

// ADF returns the text of a tree in the Atlassian Document Format. Null is
// empty, and a node of an unknown type gives the text that it holds.
func ADF(document json.RawMessage) (string, error) {
	if len(document) == 0 || string(document) == "null" {
		return "", nil
	}
	var root adfNode
	err := json.Unmarshal(document, &root)
	// Apps add nodes whose attributes may be of any type, so only the root must be as expected.
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return "", fmt.Errorf("broken JSON: %w", err)
	}
	if root.Type == "" {
		return "", errors.New("not a document in the Atlassian Document Format")
	}
	if root.deeperThan(maxADFDepth) {
		return "", fmt.Errorf("its nodes are nested more than %d deep", maxADFDepth)
	}
	var p page
	root.render(&p)
	return p.text(), nil
}

// maxADFDepth bounds rendering, in which each level may go over the text of those within it.
const maxADFDepth = 100

type adfNode struct {
	Type    string
	Text    string
	Content []adfNode
	Marks   []adfMark
	Attrs   struct {
		Text, ShortName, Title, URL string
		Timestamp                   json.RawMessage
		Data                        struct{ URL string }
	}
}

type adfMark struct{ Attrs struct{ Href string } }

func (n *adfNode) deeperThan(levels int) bool {
	return slices.ContainsFunc(n.Content, func(child adfNode) bool { return levels == 1 || child.deeperThan(levels-1) })
}

func (n *adfNode) render(p *page) {
	content := func() { n.renderContent(p) }
	switch n.Type {
	case "text":
		p.write(n.Text)
	case "hardBreak":
		p.lineBreak()
	case "codeBlock":
		p.code(n.code())
	case "mention":
		p.write(mention(cmp.Or(n.Attrs.Text, unnamedUser)))
	case "emoji", "status":
		p.write(cmp.Or(n.Attrs.Text, n.Attrs.ShortName))
	case "date":
		if ms, err := strconv.ParseInt(strings.Trim(string(n.Attrs.Timestamp), `"`), 10, 64); err == nil {
			p.write(time.UnixMilli(ms).UTC().Format(time.DateOnly))
		}
	case "inlineCard":
		p.space()
		p.write(cmp.Or(n.Attrs.URL, n.Attrs.Data.URL))
	case "blockCard", "embedCard":
		p.block(func() { p.write(cmp.Or(n.Attrs.URL, n.Attrs.Data.URL)) })
	case "mediaInline", "inlineExtension", "placeholder":
	case "rule":
		p.block(func() { p.write(rule) })
	case "blockquote":
		p.quote(content)
	case "bulletList", "taskList", "decisionList":
		p.list("*", content)
	case "orderedList":
		p.list("#", content)
	case "listItem", "taskItem", "decisionItem":
		p.item(content)
	case "tableRow":
		p.row(content)
	case "tableCell", "tableHeader":
		p.cell(content)
	default:
		p.block(func() { p.write(cmp.Or(n.Attrs.Title, n.Text)) })
		p.block(content)
	}
}

// renderContent writes a link once, although each change of style within it starts a new node.
func (n *adfNode) renderContent(p *page) {
	for rest := n.Content; len(rest) > 0; {
		target := rest[0].target()
		if target == "" {
			rest[0].render(p)
			rest = rest[1:]
			continue
		}
		var text strings.Builder
		for ; len(rest) > 0 && rest[0].target() == target; rest = rest[1:] {
			text.WriteString(rest[0].Text)
		}
		p.write(link(text.String(), target))
	}
}

// target returns where a text node links to.
func (n *adfNode) target() string {
	return lists.Find(n.Marks, func(mark adfMark) bool { return n.Type == "text" && mark.Attrs.Href != "" }).Attrs.Href
}

func (n *adfNode) code() string {
	var text strings.Builder
	for _, child := range n.Content {
		if child.Type == "hardBreak" {
			text.WriteByte('\n')
		}
		text.WriteString(child.Text)
	}
	return text.String()
}
