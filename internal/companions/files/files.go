// Package files finds, fetches and renders the files that operations read, and
// gives operations private folders.
package files

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/download"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
	"github.com/gcp-provision/gcp-provision/plugin"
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

// IsFile reports whether path leads to a regular file, and so to one that ends.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Digest names content briefly, for plans.
func Digest(content []byte) string {
	sum := sha256.Sum256(content)
	return brief(sum[:])
}

// DigestFile is the [Digest] of a file of any size. One that cannot be read counts as empty.
func DigestFile(path string) string {
	sum := sha256.New()
	if userfile.Copy(sum, path) != nil {
		sum.Reset()
	}
	return brief(sum.Sum(nil))
}

func brief(sum []byte) string { return "sha256:" + hex.EncodeToString(sum[:8]) }

// Read returns a text file that a blueprint names, as UTF-8.
func Read(env plugin.Environment, path string) ([]byte, error) {
	content, err := userfile.ReadText(Resolve(env, path))
	return content, explain(env, path, err)
}

// Open opens a file that a blueprint names, to be copied as it is.
func Open(env plugin.Environment, path string) (*os.File, error) {
	file, err := userfile.Open(Resolve(env, path))
	return file, explain(env, path, err)
}

func explain(env plugin.Environment, path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no file %s in %s", path, env.BlueprintDir)
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Fetch is like [Read], but also takes a URL. If authority is not empty, it is
// the PEM certificate that an https server must chain to.
func Fetch(ctx context.Context, env plugin.Environment, source, authority string) ([]byte, error) {
	if !IsURL(source) {
		return Read(env, source)
	}
	var roots *x509.CertPool
	if authority != "" {
		if roots = x509.NewCertPool(); !roots.AppendCertsFromPEM([]byte(authority)) {
			return nil, errors.New("ssl_cert_content holds no PEM certificate")
		}
	}
	content, err := download.Text(ctx, source, roots)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", download.Display(source), err)
	}
	return content, nil
}
