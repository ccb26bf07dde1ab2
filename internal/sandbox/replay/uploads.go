package replay

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"mime/multipart"
	"net/textproto"
)

// withContent makes an upload of an object's description. No recording keeps the content, so it gets one that could be an image's.
func withContent(described []byte) (body []byte, mediaType string) {
	var form bytes.Buffer
	parts := multipart.NewWriter(&form) // Writes to a buffer cannot fail.
	part, _ := parts.CreatePart(textproto.MIMEHeader{"Content-Type": {"application/json"}})
	_, _ = part.Write(described)
	part, _ = parts.CreatePart(textproto.MIMEHeader{"Content-Type": {"application/gzip"}})
	zipper := gzip.NewWriter(part)
	archive := tar.NewWriter(zipper)
	_ = archive.WriteHeader(&tar.Header{Name: "disk.raw", Mode: 0o600, Size: 1, Format: tar.FormatGNU})
	_, _ = archive.Write([]byte{0})
	_, _, _ = archive.Close(), zipper.Close(), parts.Close()
	return form.Bytes(), "multipart/related; boundary=" + parts.Boundary()
}
