package twilio

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"mime"
	"net/url"
	"strconv"
	"strings"
)

const (
	maxTwiML = 64 << 10
	// maxRedirects stops documents that lead only to each other.
	maxRedirects = 20
)

// node is an XML element.
type node struct {
	name     string
	attrs    map[string]string
	children []*node
	// text includes the children's, trimmed.
	text       string
	hasOwnText bool
}

// number returns an attribute that the schema has checked.
func (n *node) number(attr string, fallback int) int {
	if value, err := strconv.Atoi(n.attrs[attr]); err == nil {
		return value
	}
	return fallback
}

// document is valid TwiML. Its url is empty if it came inline with a REST request.
type document struct {
	url   string
	verbs []*node
}

// resolve makes a target of a reference in the document. An empty one is the document itself.
func (d *document) resolve(method, ref string) target {
	base, _ := url.Parse(d.url) // It has been fetched, or is empty.
	u, err := base.Parse(ref)
	if err != nil {
		return target{method, ref} // Sending reports it.
	}
	return target{method, u.String()}
}

// fetch requests TwiML from the server.
func (t *Twilio) fetch(ctx context.Context, to target, form url.Values, s schema) (*document, error) {
	hook, err := t.deliver(ctx, to, form)
	if err != nil {
		return nil, err
	}
	if kind, _, _ := mime.ParseMediaType(hook.ContentType); kind != "text/xml" && kind != "application/xml" {
		return nil, faultf(12300, "%s answered with Content-Type %q", to.url, hook.ContentType)
	}
	return parseTwiML(to.url, hook.Body, s)
}

func parseTwiML(address, body string, s schema) (*document, error) {
	if len(body) > maxTwiML {
		return nil, faultf(11750, "TwiML of %d bytes", len(body))
	}
	if strings.Index(body, "<?xml") > 0 {
		return nil, faultf(12100, "something precedes the XML declaration")
	}
	top := &node{}
	if err := top.read(xml.NewDecoder(strings.NewReader(body))); err != nil {
		return nil, faultf(12100, "%v", err)
	}
	if top.hasOwnText || len(top.children) != 1 || top.children[0].name != "Response" {
		return nil, faultf(12100, "TwiML must be one <Response>")
	}
	if err := s.validate(top.children[0]); err != nil {
		return nil, err
	}
	return &document{url: address, verbs: top.children[0].children}, nil
}

// read fills in the node's content, up to its end tag or the end of input.
func (n *node) read(d *xml.Decoder) error {
	for {
		token, err := d.Token()
		if _, closed := token.(xml.EndElement); closed || errors.Is(err, io.EOF) {
			n.text = strings.TrimSpace(n.text)
			return nil
		}
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.CharData:
			n.text += string(token)
			n.hasOwnText = n.hasOwnText || strings.TrimSpace(string(token)) != ""
		case xml.StartElement:
			child := &node{name: token.Name.Local, attrs: map[string]string{}}
			for _, attr := range token.Attr {
				child.attrs[attr.Name.Local] = attr.Value
			}
			if err := child.read(d); err != nil {
				return err
			}
			n.children = append(n.children, child)
			n.text += cmp.Or(child.text, " ")
		}
	}
}
