package storage

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

func checksums(c *core.Content) map[string]string {
	return map[string]string{"md5Hash": base64.StdEncoding.EncodeToString(c.MD5.Sum(nil)), "crc32c": base64.StdEncoding.EncodeToString(c.CRC32C.Sum(nil))}
}

// A session is a resumable upload. It does not outlive the process.
type session struct {
	body   object
	query  url.Values
	data   *core.Content
	result any // the object, once it is whole
}

func (b bucketCall) upload() (any, error) {
	switch {
	case b.Query.Has("upload_id"):
		return b.continueUpload()
	case b.Content != nil:
		return b.putObject(b.Body, b.Query, b.Content)
	case b.Host == "":
		return nil, core.BadRequest("wrongUrlForUpload", "Upload requests must go to /upload/storage/v1 and name an uploadType.")
	}
	id := core.NewID()
	b.Synchronous = false
	b.sessions[id] = &session{body: b.Body, query: b.Query, data: core.NewContent(b.Header.Get("X-Upload-Content-Type"))}
	location := fmt.Sprintf("http://%s/upload/storage/v1/b/%s/o?uploadType=resumable&upload_id=%s", b.Host, url.PathEscape(b.bucket), id)
	return core.RawReply{Status: http.StatusOK, Header: map[string]string{"Location": location}}, nil
}

var contentRangePattern = lazy.Compile(`^bytes (?:(\d+)-\d+|\*)/(\d+|\*)$`)

func (b bucketCall) continueUpload() (result any, err error) {
	s := b.sessions[b.Query.Get("upload_id")]
	switch {
	case s == nil || b.Content == nil:
		return nil, core.Errorf(http.StatusNotFound, "notFound", "No such upload.")
	case s.result != nil:
		return s.result, nil
	case b.Content.Size > core.MaxKeptBytes:
		return nil, core.Unimplemented("chunks over 64 MiB")
	}
	start, total := s.data.Size, strconv.FormatInt(b.Content.Size, 10)
	if header := b.Header.Get("Content-Range"); header != "" {
		match := contentRangePattern.FindStringSubmatch(header)
		if match == nil {
			return nil, core.BadRequest("badRequest", "Invalid Content-Range '%s'.", header)
		}
		if total = match[2]; match[1] != "" {
			start, _ = strconv.ParseInt(match[1], 10, 64) // An overflow gives a start past the end.
		}
	}
	if start > s.data.Size {
		return nil, core.BadRequest("badRequest", "The chunk starts at byte %d, but only %d have arrived.", start, s.data.Size)
	}
	_, _ = s.data.Write(b.Content.Kept[min(s.data.Size-start, b.Content.Size):]) // A resent chunk adds nothing.
	if total == strconv.FormatInt(s.data.Size, 10) {
		if result, err = b.putObject(s.body, s.query, s.data); err == nil {
			*s = session{result: result}
		}
		return result, err
	}
	b.Synchronous = false
	reply := core.RawReply{Status: http.StatusPermanentRedirect, Header: map[string]string{}}
	if s.data.Size > 0 {
		reply.Header["Range"] = fmt.Sprint("bytes=0-", s.data.Size-1)
	}
	if b.Header.Get("X-Guploader-No-308") == "yes" {
		reply.Status, reply.Header["X-Http-Status-Code-Override"] = http.StatusOK, "308"
	}
	return reply, nil
}
