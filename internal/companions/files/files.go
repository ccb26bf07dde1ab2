// Package files finds, fetches and unpacks the files that operations read, and
// gives operations private folders.
package files

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/plugin"
)

const (
	downloadTimeout = 10 * time.Minute
	maxDownload     = 1 << 30
)

// Scratch makes a private folder, which the caller removes. It lies where the
// engine sweeps up after a crash.
func Scratch(env plugin.Environment) (string, error) {
	parent, err := filepath.Abs(filepath.Join(env.WorkDir, "tmp"))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return "", fmt.Errorf("make a temporary folder: %w", err)
	}
	return os.MkdirTemp(parent, "")
}

// Write creates a file and the private folders that lead to it.
func Write(path string, content []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, mode)
}

// IsURL reports whether a source must be downloaded.
func IsURL(source string) bool {
	return strings.HasPrefix(source, "http://") || strings.HasPrefix(source, "https://")
}

// Resolve returns the absolute form of a path that a blueprint gave. A relative
// one is sought beside the blueprint, then in the working directory.
func Resolve(env plugin.Environment, path string) string {
	path = ExpandHome(strings.TrimPrefix(path, "file://"))
	if filepath.IsAbs(path) {
		return path
	}
	if beside := filepath.Join(env.BlueprintDir, path); Exists(beside) || !Exists(path) {
		path = beside
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// ExpandHome replaces a leading ~ with the user's home.
func ExpandHome(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}

// Exists reports whether path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Digest names content briefly, for plans.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256:" + hex.EncodeToString(sum[:8])
}

// Read returns a file of the blueprint, or what a URL serves. If authority is
// not empty, it is the PEM certificate that an https server must chain to.
func Read(ctx context.Context, env plugin.Environment, source, authority string) ([]byte, error) {
	if !IsURL(source) {
		content, err := os.ReadFile(Resolve(env, source))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("there is no file %s in %s", source, env.BlueprintDir)
		}
		return content, err
	}
	address, err := url.Parse(source)
	if err != nil {
		return nil, errors.New("the URL to download is malformed")
	}
	content, err := download(ctx, source, authority)
	if err != nil {
		var withURL *url.Error // its text would show a signed URL's query
		if errors.As(err, &withURL) {
			err = withURL.Err
		}
		return nil, fmt.Errorf("download %s://%s%s: %w", address.Scheme, address.Host, address.Path, err)
	}
	return content, nil
}

func download(ctx context.Context, source, authority string) ([]byte, error) {
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}
	if authority != "" {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("ssl_cert_content holds no PEM certificate")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Transport: transport, Timeout: downloadTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	if len(content) > maxDownload {
		return nil, errors.New("it is larger than 1 GiB")
	}
	return content, err
}
