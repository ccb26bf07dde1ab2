package sandbox

import (
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
)

// An object of any size can be uploaded, but only so much of it is kept: enough to tell a disk image by its start.
const (
	maxKeptBytes  = 64 << 20
	keptWhenLarge = 1 << 20
)

// content is an object's data as it streams in.
type content struct {
	mediaType string
	kept      []byte
	size      int64
	md5, crc  hash.Hash
}

func newContent(mediaType string) *content {
	return &content{mediaType: mediaType, md5: md5.New(), crc: crc32.New(crc32.MakeTable(crc32.Castagnoli))}
}

func (c *content) Write(p []byte) (int, error) {
	if c.size <= maxKeptBytes {
		if c.kept = append(c.kept, p...); len(c.kept) > maxKeptBytes {
			c.kept = append([]byte(nil), c.kept[:keptWhenLarge]...)
		}
	}
	c.size += int64(len(p))
	return io.MultiWriter(c.md5, c.crc).Write(p)
}

func (c *content) checksums() map[string]string {
	return map[string]string{"md5Hash": base64.StdEncoding.EncodeToString(c.md5.Sum(nil)), "crc32c": base64.StdEncoding.EncodeToString(c.crc.Sum(nil))}
}

// uploads are the resumable uploads by id. They are guarded by the cloud's lock, and do not outlive the process.
type uploads map[string]*session

type session struct {
	body   object
	query  url.Values
	data   *content
	result any // the object, once it is whole
}

func (c *call) readUpload(r *http.Request) error {
	if err := c.readUploadParts(r); err != nil {
		return badRequest("badRequest", "The upload is malformed or cut short: %v", err)
	}
	return nil
}

func (c *call) readUploadParts(r *http.Request) (err error) {
	data, mediaType := io.Reader(r.Body), r.Header.Get("Content-Type")
	switch uploadType := c.query.Get("uploadType"); {
	case c.query.Has("upload_id"):
	case uploadType == "resumable":
		c.raw, err = io.ReadAll(io.LimitReader(r.Body, maxBody))
		c.host = r.Host
		return err
	case uploadType == "multipart":
		_, params, _ := mime.ParseMediaType(mediaType) // Without a boundary the first part fails.
		parts := multipart.NewReader(r.Body, params["boundary"])
		part, err := parts.NextPart()
		if err != nil {
			return err
		}
		if c.raw, err = io.ReadAll(io.LimitReader(part, maxBody)); err != nil {
			return err
		}
		if part, err = parts.NextPart(); err != nil {
			return err
		}
		data, mediaType = part, part.Header.Get("Content-Type")
	}
	c.content = newContent(mediaType)
	_, err = io.Copy(c.content, data)
	return err
}

func (b bucketCall) upload() (any, error) {
	switch {
	case b.query.Has("upload_id"):
		return b.continueUpload()
	case b.content != nil:
		return b.putObject(b.body, b.query, b.content)
	case b.host == "":
		return nil, badRequest("wrongUrlForUpload", "Upload requests must go to /upload/storage/v1 and name an uploadType.")
	}
	id := newID()
	b.blocks = false
	b.sessions[id] = &session{body: b.body, query: b.query, data: newContent(b.header.Get("X-Upload-Content-Type"))}
	location := fmt.Sprintf("http://%s/upload/storage/v1/b/%s/o?uploadType=resumable&upload_id=%s", b.host, url.PathEscape(b.bucket), id)
	return rawReply{status: http.StatusOK, header: map[string]string{"Location": location}}, nil
}

var contentRangePattern = regexp.MustCompile(`^bytes (?:(\d+)-\d+|\*)/(\d+|\*)$`)

func (b bucketCall) continueUpload() (result any, err error) {
	s := b.sessions[b.query.Get("upload_id")]
	switch {
	case s == nil || b.content == nil:
		return nil, refusal(http.StatusNotFound, "notFound", "No such upload.")
	case s.result != nil:
		return s.result, nil
	case b.content.size > maxKeptBytes:
		return nil, unimplemented("chunks over 64 MiB")
	}
	start, total := s.data.size, strconv.FormatInt(b.content.size, 10)
	if header := b.header.Get("Content-Range"); header != "" {
		match := contentRangePattern.FindStringSubmatch(header)
		if match == nil {
			return nil, badRequest("badRequest", "Invalid Content-Range '%s'.", header)
		}
		if total = match[2]; match[1] != "" {
			start, _ = strconv.ParseInt(match[1], 10, 64) // An overflow gives a start past the end.
		}
	}
	if start > s.data.size {
		return nil, badRequest("badRequest", "The chunk starts at byte %d, but only %d have arrived.", start, s.data.size)
	}
	_, _ = s.data.Write(b.content.kept[min(s.data.size-start, b.content.size):]) // A resent chunk adds nothing.
	if total == strconv.FormatInt(s.data.size, 10) {
		if result, err = b.putObject(s.body, s.query, s.data); err == nil {
			*s = session{result: result}
		}
		return result, err
	}
	b.blocks = false
	reply := rawReply{status: http.StatusPermanentRedirect, header: map[string]string{}}
	if s.data.size > 0 {
		reply.header["Range"] = fmt.Sprint("bytes=0-", s.data.size-1)
	}
	if b.header.Get("X-Guploader-No-308") == "yes" {
		reply.status, reply.header["X-Http-Status-Code-Override"] = http.StatusOK, "308"
	}
	return reply, nil
}
