package state

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json"
)

// Document is a file that is sealed as a state is: a saved plan, or a run of the history.
type Document struct {
	// Revisions are by deployment.
	Revisions map[string]*Revision
	// Body is any value that encodes as JSON. Only what is in a [Values] is sealed.
	Body any
	// Sealed says that it was read without its key.
	Sealed bool
}

// kindBody is the line that holds a document's body.
const kindBody = "body"

// documentLineage stands in a document's header where a state has its own.
const documentLineage = "document"

// Write seals and writes the document.
func (d Document) Write(w io.Writer, options Options) error {
	return d.write(w, newSealer(options.withDefaults(), "", map[fact]string{}), nil)
}

func (d Document) write(w io.Writer, s *sealer, unread [][]byte) error {
	lines := func(yield func(string, any) bool) {
		_ = yield(kindBody, d.Body) && yield(kindBatch, &entry{Revisions: d.Revisions})
	}
	return s.writeFile(&lineWriter{out: w}, header{Format: format, Lineage: documentLineage}, lines, unread)
}

// ReadDocument is the reverse of [Document.Write]. The body is decoded into what body points at.
func ReadDocument(name string, data []byte, body any, options Options) (Document, error) {
	options = options.withDefaults()
	_, lines, err := parseFile(name, data, false)
	if err != nil {
		return Document{}, err
	}
	if len(lines) < 3 || lines[0].kind != kindBody || lines[len(lines)-1].kind != kindEnd {
		return Document{}, &damage{name, "it is cut short, or of another kind"}
	}
	o := newOpener()
	for _, l := range lines[2 : len(lines)-1] {
		if err := o.open(l, options.Keys); err != nil {
			return Document{}, err
		}
	}
	var e entry
	for i, into := range []any{body, &e} {
		if err := json.Unmarshal(lines[i].payload, into, o.decoding); err != nil {
			return Document{}, lines[i].damaged(err)
		}
	}
	o.restore(options.Secrets)
	return Document{Revisions: e.Revisions, Body: body, Sealed: len(o.unread) > 0 && o.leftMarker.Load()}, nil
}

// IsDocument reports whether a text starts as a document does.
func IsDocument(text []byte) bool {
	first, _, _ := bytes.Cut(text, []byte("\n"))
	return lineStart.Match(first) && bytes.Contains(first, []byte(documentLineage))
}
