// Package archive unpacks archives that come from others.
package archive

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

const (
	maxUnpacked = 2 << 30
	maxEntries  = 50_000
	// A tar file has its signature this far in.
	tarMagicOffset = 257
)

// ErrFormat reports a file that is no archive of a known kind.
var ErrFormat = errors.New("it is not a zip, tar, tar.gz or tar.bz2 archive")

// UnpackFile is [Unpack] for the archive at path.
func UnpackFile(ctx context.Context, path, dir string) error {
	file, err := userfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return Unpack(ctx, file, info.Size(), dir)
}

// Unpack extracts an archive into a new folder, and never writes outside it.
func Unpack(ctx context.Context, archive io.ReaderAt, size int64, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	head := make([]byte, 512)
	read, _ := archive.ReadAt(head, 0) // a short file matches no signature
	into, stream := &unpacker{root: root}, io.NewSectionReader(archive, 0, size)
	switch start := string(head[:read]); {
	case strings.HasPrefix(start, "PK"):
		err = into.zip(ctx, stream)
	case strings.HasPrefix(start, "\x1f\x8b"):
		var plain io.Reader
		if plain, err = gzip.NewReader(stream); err == nil {
			err = into.tar(ctx, plain)
		}
	case strings.HasPrefix(start, "BZh"):
		err = into.tar(ctx, bzip2.NewReader(stream))
	case strings.HasPrefix(start[min(read, tarMagicOffset):], "ustar"):
		err = into.tar(ctx, stream)
	default:
		return ErrFormat
	}
	if err = cmp.Or(err, into.checkLinks()); err != nil {
		return fmt.Errorf("the archive cannot be unpacked: %w; get a sound one from its author", err)
	}
	return nil
}

type unpacker struct {
	root    *os.Root
	entries int
	size    int64
	links   []string
}

func (u *unpacker) zip(ctx context.Context, file *io.SectionReader) error {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return err
	}
	for _, entry := range archive.File {
		content, err := entry.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(u.add(ctx, entry.Name, entry.FileInfo(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) tar(ctx context.Context, stream io.Reader) error {
	for archive := tar.NewReader(stream); ; {
		entry, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch entry.Typeflag {
		case tar.TypeXGlobalHeader:
		case tar.TypeLink:
			err = fmt.Errorf("%q is a hard link", entry.Name)
		case tar.TypeSymlink:
			err = u.add(ctx, entry.Name, entry.FileInfo(), strings.NewReader(entry.Linkname))
		default:
			err = u.add(ctx, entry.Name, entry.FileInfo(), archive)
		}
		if err != nil {
			return err
		}
	}
}

// add makes one entry. The content of a symbolic link is its target.
func (u *unpacker) add(ctx context.Context, name string, info fs.FileInfo, content io.Reader) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	// Both readers refuse an entry that is longer than it claims to be.
	if u.entries++; u.entries > maxEntries || info.Size() < 0 || info.Size() > maxUnpacked-u.size {
		return fmt.Errorf("it holds more than %d files or %d GiB", maxEntries, maxUnpacked>>30)
	}
	u.size += info.Size()
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q would land outside its folder", name)
	}
	if info.IsDir() {
		return u.root.MkdirAll(filepath.Clean(name), 0o700)
	}
	if err := u.root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	switch info.Mode().Type() {
	case 0:
		file, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600|info.Mode().Perm()&0o100)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Close())
	case fs.ModeSymlink:
		return u.link(name, content)
	}
	return fmt.Errorf("%q is not a file, a folder or a link", name)
}

func (u *unpacker) link(name string, content io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(content, 4096))
	if err != nil {
		return err
	}
	target := string(data)
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
		return fmt.Errorf("%q is a link that leads out of its folder", name)
	}
	u.links = append(u.links, name)
	return u.root.Symlink(target, name)
}

// checkLinks follows each link, since a chain of them can leave the folder
// where no single one does.
func (u *unpacker) checkLinks() error {
	for _, name := range u.links {
		if _, err := u.root.Stat(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%q is a link that leads out of its folder", name)
		}
	}
	return nil
}
