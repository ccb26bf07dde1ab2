package core

import (
	"crypto/md5"
	"hash"
	"hash/crc32"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
)

// A file of any size can be uploaded, but only so much of it is kept: enough to tell a disk image by its start.
const (
	MaxKeptBytes  = 64 << 20
	keptWhenLarge = 1 << 20
)

// Content is an upload's data as it streams in.
type Content struct {
	MediaType   string
	Kept        []byte
	Size        int64
	MD5, CRC32C hash.Hash
}

// NewContent gives an empty Content.
func NewContent(mediaType string) *Content {
	return &Content{MediaType: mediaType, MD5: md5.New(), CRC32C: crc32.New(crc32.MakeTable(crc32.Castagnoli))}
}

func (c *Content) Write(p []byte) (int, error) {
	if c.Size <= MaxKeptBytes {
		if c.Kept = append(c.Kept, p...); len(c.Kept) > MaxKeptBytes {
			c.Kept = append([]byte(nil), c.Kept[:keptWhenLarge]...)
		}
	}
	c.Size += int64(len(p))
	return io.MultiWriter(c.MD5, c.CRC32C).Write(p)
}

func (c *Call) readUpload(r *http.Request) error {
	if err := c.readUploadParts(r); err != nil {
		return BadRequest("badRequest", "The upload is malformed or cut short: %v", err)
	}
	return nil
}

func (c *Call) readUploadParts(r *http.Request) (err error) {
	data, mediaType := io.Reader(r.Body), r.Header.Get("Content-Type")
	switch uploadType := c.Query.Get("uploadType"); {
	case c.Query.Has("upload_id"):
	case uploadType == "resumable":
		c.Raw, err = io.ReadAll(io.LimitReader(r.Body, MaxBody))
		c.Host = r.Host
		return err
	case uploadType == "multipart":
		_, params, _ := mime.ParseMediaType(mediaType) // Without a boundary the first part fails.
		parts := multipart.NewReader(r.Body, params["boundary"])
		part, err := parts.NextPart()
		if err != nil {
			return err
		}
		if c.Raw, err = io.ReadAll(io.LimitReader(part, MaxBody)); err != nil {
			return err
		}
		if part, err = parts.NextPart(); err != nil {
			return err
		}
		data, mediaType = part, part.Header.Get("Content-Type")
	}
	c.Content = NewContent(mediaType)
	_, err = io.Copy(c.Content, data)
	return err
}
