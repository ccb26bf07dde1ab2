// Package download fetches the programs and archives that a blueprint points to.
package download

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

const (
	maxSize      = 512 << 20
	timeout      = 10 * time.Minute
	maxRedirects = 10
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB; download it yourself and name the file", maxSize>>20)

// Save streams what a URL serves into a new file.
func Save(ctx context.Context, address, path string) error {
	reply, err := get(ctx, address, nil)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.ContentLength > maxSize {
		return errTooLarge
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	size, err := io.Copy(file, io.LimitReader(reply.Body, maxSize+1))
	if err != nil {
		err = brokeOff(err)
	} else if size > maxSize {
		err = errTooLarge
	}
	return errors.Join(err, file.Close())
}

// Text returns the text file that a URL serves, as UTF-8. An https server must
// chain to roots, or to the system's if that is nil.
func Text(ctx context.Context, address string, roots *x509.CertPool) ([]byte, error) {
	reply, err := get(ctx, address, roots)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	data, err := userfile.ReadAll(reply.Body)
	if err != nil && !errors.Is(err, userfile.ErrTooLarge) {
		err = brokeOff(err)
	}
	return userfile.Decode(data), err
}

func brokeOff(err error) error { return fmt.Errorf("the download broke off: %w; try again", err) }

// get returns a successful reply. No error quotes the URL, which may hold a token.
func get(ctx context.Context, address string, roots *x509.CertPool) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("the URL is malformed")
	}
	// Without this, the client would undo a gzip that a checksum covers.
	request.Header.Set("Accept-Encoding", "identity")
	client := http.Client{Timeout: timeout, CheckRedirect: checkRedirect, Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
	}}
	reply, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("the download failed: %w; check the URL and the network", err)
	}
	if reply.StatusCode != http.StatusOK {
		reply.Body.Close()
		return nil, fmt.Errorf("the server answered %s; check the URL", reply.Status)
	}
	return reply, nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if via[len(via)-1].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("it redirects from https to http")
	} else if len(via) >= maxRedirects {
		return errors.New("it redirects too often")
	}
	return nil
}

// Display leaves out the parts of a URL that may hold a credential. A path stays as it is.
func Display(location string) string {
	if !strings.Contains(location, "://") {
		return location
	}
	parsed, err := url.Parse(location)
	if err != nil || strings.Contains(parsed.Path, "@") { // a password with a slash in it ends up there
		return "the URL"
	}
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parsed.Path}).String()
}
