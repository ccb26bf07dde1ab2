package gcp

import (
	"bytes"
	"fmt"
	"maps"
	"mime/multipart"
	"net/textproto"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// uploadRoot starts the path of an upload to Cloud Storage. The body of such a request
// is the object, with its content in the field text, or the path of that in file.
const uploadRoot = "//storage.googleapis.com/upload/"

// encodeUpload returns the multipart form of a body, and its media type.
func encodeUpload(body object) ([]byte, string, error) {
	content, metadata := []byte(textIn(body, "text")), maps.Clone(body)
	if file := textIn(body, "file"); file != "" {
		var read bytes.Buffer
		opened, err := userfile.Open(file)
		if err == nil {
			defer opened.Close()
			_, err = read.ReadFrom(opened)
		}
		if err != nil { // nothing was sent, so this is as final as a refusal
			return nil, "", &Error{Cause: ErrRejected, Message: fmt.Sprintf("read %s: %v", file, err)}
		}
		content = read.Bytes()
	}
	delete(metadata, "text")
	delete(metadata, "file")
	described, err := json.Marshal(metadata, json.Deterministic(true))
	if err != nil {
		return nil, "", err
	}
	var form bytes.Buffer
	writer := multipart.NewWriter(&form)
	for i, mediaType := range []string{"application/json", strings.Join(strings.Fields(textIn(body, "contentType")), " ")} {
		part, _ := writer.CreatePart(textproto.MIMEHeader{"Content-Type": {mediaType}}) // a buffer takes any write
		_, _ = part.Write([][]byte{described, content}[i])
	}
	err = writer.Close()
	return form.Bytes(), "multipart/related; boundary=" + writer.Boundary(), err
}
