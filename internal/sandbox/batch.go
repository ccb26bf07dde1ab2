package sandbox

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const maxBatch = 1000

// serveBatch answers a multipart batch, as gcloud sends for a command that names several resources.
func (s *Server) serveBatch(w http.ResponseWriter, r *http.Request) {
	requests, err := readBatch(r)
	if err != nil {
		writeError(w, core.BadRequest("badRequest", "Invalid batch: %v", err))
		return
	}
	var out bytes.Buffer
	parts := multipart.NewWriter(&out) // Writes to a buffer cannot fail.
	for _, request := range requests {
		answer := bufferedResponse{Response: http.Response{ProtoMajor: 1, ProtoMinor: 1, Header: http.Header{}}}
		s.serveAPI(&answer, request)
		answer.Body, answer.ContentLength = io.NopCloser(&answer.body), int64(answer.body.Len())
		part, _ := parts.CreatePart(textproto.MIMEHeader{
			"Content-Type": {"application/http"},
			"Content-Id":   {"<response-" + strings.TrimPrefix(request.Header.Get("Content-Id"), "<")},
		})
		_ = answer.Response.Write(part)
	}
	_ = parts.Close()
	core.RawReply{Status: http.StatusOK, Header: map[string]string{"Content-Type": "multipart/mixed; boundary=" + parts.Boundary()}, Body: out.Bytes()}.Write(w)
}

func readBatch(r *http.Request) ([]*http.Request, error) {
	_, params, err := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	var requests []*http.Request
	parts := multipart.NewReader(io.LimitReader(r.Body, core.MaxBody), params["boundary"])
	for len(requests) <= maxBatch {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return requests, nil
		} else if err != nil {
			return nil, err
		}
		text, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		request, err := http.ReadRequest(bufio.NewReader(bytes.NewReader(append(text, "\r\n\r\n"...))))
		if err != nil {
			return nil, err
		}
		request.Header.Set("Content-Id", part.Header.Get("Content-Id"))
		if request.Header.Get("Authorization") == "" {
			request.Header.Set("Authorization", r.Header.Get("Authorization"))
		}
		requests = append(requests, request.WithContext(r.Context()))
	}
	return nil, errors.New("it holds more than 1,000 calls")
}

type bufferedResponse struct {
	http.Response
	body bytes.Buffer
}

func (b *bufferedResponse) Header() http.Header         { return b.Response.Header }
func (b *bufferedResponse) WriteHeader(status int)      { b.StatusCode = status }
func (b *bufferedResponse) Write(p []byte) (int, error) { return b.body.Write(p) }
