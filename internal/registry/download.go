package registry

import (
	"bytes"
	"context"
	"crypto"
	_ "crypto/sha256" // for crypto.SHA256
	_ "crypto/sha512" // for crypto.SHA512
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
)

const (
	maxDownload     = 512 << 20
	downloadTimeout = 5 * time.Minute
	maxRedirects    = 10
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB; download it yourself and use `provision plugins install`", maxDownload>>20)

func download(ctx context.Context, address, path string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	// Without this, the client would undo a gzip that the checksum covers.
	request.Header.Set("Accept-Encoding", "identity")
	client := http.Client{Timeout: downloadTimeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
			return errors.New("it redirects from https to http")
		} else if len(via) >= maxRedirects {
			return errors.New("it redirects too often")
		}
		return nil
	}}
	reply, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the URL, which may hold a token
	}
	if err != nil {
		return fmt.Errorf("the download failed: %w; check the URL and the network", err)
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s; check the URL", reply.Status)
	} else if reply.ContentLength > maxDownload {
		return errTooLarge
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(reply.Body, maxDownload+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("the download broke off: %w; try again", err)
	} else if size > maxDownload {
		return errTooLarge
	}
	return nil
}

// checksum is what a file must hash to. The zero value accepts any file.
type checksum struct {
	algorithm string
	want      []byte
}

var algorithms = map[string]crypto.Hash{"sha256": crypto.SHA256, "sha512": crypto.SHA512}

func parseChecksum(text string) (checksum, error) {
	if text == "" {
		return checksum{}, nil
	}
	for name, hash := range algorithms {
		digits := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), name+":")
		if want, err := hex.DecodeString(digits); err == nil && len(want) == hash.Size() {
			return checksum{name, want}, nil
		}
	}
	return checksum{}, fmt.Errorf("%q is not a checksum; write sha256: and the 64 digits that sha256sum prints, or sha512: and 128", text)
}

func (c checksum) verify(path string) error {
	if c.want == nil {
		return nil
	}
	hash := algorithms[c.algorithm].New()
	if err := readInto(hash, path); err != nil {
		return err
	}
	if got := hash.Sum(nil); !bytes.Equal(got, c.want) {
		return fmt.Errorf("its checksum is %s:%x, not %x, so it was not used; if you trust this file, update the checksum", c.algorithm, got, c.want)
	}
	return nil
}
